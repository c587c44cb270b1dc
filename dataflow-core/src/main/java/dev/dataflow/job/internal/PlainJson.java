package dev.dataflow.job.internal;

import dev.dataflow.UsageException;
import dev.dataflow.json.internal.JsonValues;
import java.io.StringWriter;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/**
 * Reads and writes the JSON of options, stored jobs and command output, as maps, lists and scalars. It uses Jackson's
 * streams alone, because starting a mapper would be a large part of a short command's time.
 */
public final class PlainJson {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            // The texts are tiny, so sharing names and buffers between threads costs more than it saves.
            .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .build();

    private PlainJson() {}

    /** Reads the options of a job; blank text stands for none. */
    @SuppressWarnings("unchecked") // Every object is read as such a map.
    public static Map<String, @Nullable Object> readOptions(String json) {
        String mend = "Write them as {\"name\": \"value\"}, with double quotes.";
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), json.isBlank() ? "{}" : json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT
                    || !(JsonValues.readWhole(parser) instanceof Map<?, ?> options)) {
                throw new UsageException("The options are not a JSON object. " + mend);
            }
            if (parser.nextToken() != null) {
                throw new UsageException("The options go on after their closing brace. " + mend);
            }
            return (Map<String, @Nullable Object>) options;
        } catch (JacksonException e) {
            throw new UsageException("The options are not valid JSON: %s. %s".formatted(cause(e), mend), e);
        }
    }

    /** Reads any one value. */
    public static @Nullable Object read(String json) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), json)) {
            Object value = parser.nextToken() == null ? null : JsonValues.readWhole(parser);
            if (parser.nextToken() != null) {
                throw new UsageException("it holds more than one JSON value");
            }
            return value;
        } catch (JacksonException e) {
            throw new UsageException("it is not valid JSON: " + cause(e), e);
        }
    }

    /** Writes maps, collections, numbers and booleans as such, and anything else as its text. */
    public static String write(@Nullable Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            write(value, generator);
        }
        return text.toString();
    }

    private static String cause(JacksonException e) {
        String message = JsonValues.explain(e);
        return e.getLocation() == null
                ? message
                : "%s (near character %d)".formatted(message, e.getLocation().getCharOffset() + 1);
    }

    private static void write(@Nullable Object value, JsonGenerator generator) {
        if (value == null) {
            generator.writeNull();
        } else if (value instanceof Map<?, ?> object) {
            generator.writeStartObject();
            object.forEach((name, member) -> write(member, generator.writeName(String.valueOf(name))));
            generator.writeEndObject();
        } else if (value instanceof Collection<?> array) {
            generator.writeStartArray();
            array.forEach(element -> write(element, generator));
            generator.writeEndArray();
        } else if (value instanceof Boolean flag) {
            generator.writeBoolean(flag);
        } else if (value instanceof Number) {
            generator.writeNumber(value.toString());
        } else {
            generator.writeString(value.toString());
        }
    }
}
