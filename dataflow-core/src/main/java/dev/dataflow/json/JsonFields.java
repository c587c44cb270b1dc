package dev.dataflow.json;

import dev.dataflow.RejectedItemException;
import dev.dataflow.json.internal.JsonValues;
import dev.dataflow.value.JsonText;
import dev.dataflow.value.Values;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;

/** The fields of a JSON object as an unmodifiable map, which is parsed only if it is looked at. JSON that is only passed on costs no parsing. */
public final class JsonFields extends AbstractMap<String, @Nullable Object> {
    private final String json;
    private volatile @Nullable Map<String, @Nullable Object> parsed;

    /** @param json one valid JSON object; it is not checked */
    public JsonFields(String json) {
        this.json = json;
    }

    /** Any fields as a JSON object. */
    public static String text(Map<String, ? extends @Nullable Object> fields) {
        return fields instanceof JsonFields unparsed ? unparsed.json : JsonText.write(fields);
    }

    /**
     * Parses an object that came from outside, as a record of a JSON file is: with the same types, and within the same limits.
     *
     * @param subject how a rejection's reason begins, such as "The message"
     * @throws RejectedItemException if it is not one JSON object, or has a key twice
     */
    @SuppressWarnings("unchecked")
    public static Map<String, @Nullable Object> parse(byte[] json, String subject) {
        JsonValues values = new JsonValues();
        try (JsonParser parser = JsonValues.FACTORY.createParser(ObjectReadContext.empty(), json)) {
            if (parser.nextToken() == null
                    || !(values.read(parser) instanceof Map<?, ?> fields)
                    || parser.nextToken() != null) {
                throw new RejectedItemException(subject + " is not one JSON object.");
            }
            if (values.repeatedKey() != null) {
                throw new RejectedItemException(
                        "%s has the key %s twice.".formatted(subject, Values.quote(values.repeatedKey())));
            }
            return (Map<String, @Nullable Object>) fields;
        } catch (JacksonException e) {
            throw new RejectedItemException(subject + " is not valid JSON: " + JsonValues.explain(e));
        }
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
