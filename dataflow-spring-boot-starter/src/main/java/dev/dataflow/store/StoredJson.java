package dev.dataflow.store;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The lists and maps in a job's row. JSON can hold any text, NUL included; what is empty is stored as null. */
final class StoredJson {
    private StoredJson() {}

    static @Nullable String ofList(List<String> texts) {
        if (texts.isEmpty()) {
            return null;
        }
        var array = JsonNodeFactory.instance.arrayNode();
        texts.forEach(array::add);
        return array.toString();
    }

    static @Nullable String ofMap(Map<String, String> texts) {
        if (texts.isEmpty()) {
            return null;
        }
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        texts.forEach(object::put);
        return object.toString();
    }

    static List<String> list(@Nullable String json) {
        return json == null
                ? List.of()
                : Parser.MAPPER
                        .readTree(json)
                        .valueStream()
                        .map(JsonNode::asString)
                        .toList();
    }

    static Map<String, String> map(@Nullable String json) {
        if (json == null) {
            return Map.of();
        }
        Map<String, String> texts = new HashMap<>();
        Parser.MAPPER.readTree(json).forEachEntry((key, value) -> texts.put(key, value.asString()));
        return texts;
    }

    private static final class Parser {
        static final JsonMapper MAPPER = new JsonMapper();
    }
}
