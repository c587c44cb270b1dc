package dev.dataflow.elasticsearch.internal;

import dev.dataflow.value.JsonText;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of a JSON object, which is parsed only if they are looked at. Most go from the queue to the server unseen. */
public final class JsonFields extends AbstractMap<String, @Nullable Object> {
    private final String json;
    private volatile @Nullable Map<String, @Nullable Object> parsed;

    public JsonFields(String json) {
        this.json = json;
    }

    /** Any fields as a JSON object. */
    public static String text(Map<String, ? extends @Nullable Object> fields) {
        return fields instanceof JsonFields unparsed ? unparsed.json : JsonText.write(fields);
    }

    @SuppressWarnings("unchecked")
    private Map<String, @Nullable Object> parsed() {
        Map<String, @Nullable Object> fields = parsed;
        if (fields == null) {
            fields = Collections.unmodifiableMap(
                    (Map<String, @Nullable Object>) JsonText.MAPPER.readValue(json, Object.class));
            parsed = fields;
        }
        return fields;
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return parsed().entrySet();
    }

    @Override
    public @Nullable Object get(Object field) {
        return parsed().get(field);
    }

    @Override
    public boolean containsKey(Object field) {
        return parsed().containsKey(field);
    }
}
