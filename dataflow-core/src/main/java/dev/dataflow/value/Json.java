package dev.dataflow.value;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The text of nested values. A run without any never loads Jackson. */
final class Json {
    private Json() {}

    private static final class Lazy {
        static final JsonMapper MAPPER = JsonMapper.builder()
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .build();

        static <T> @Nullable T read(String text, Class<T> type) {
            try {
                return MAPPER.readValue(text, type);
            } catch (JacksonException e) {
                return null;
            }
        }
    }

    static String write(Object value) {
        return Lazy.MAPPER.writeValueAsString(value);
    }

    /** Returns null if the text is no JSON array. */
    static @Nullable List<?> readList(String text) {
        return text.startsWith("[") && text.endsWith("]") ? Lazy.read(text, List.class) : null;
    }

    /** Returns null if the text is no JSON object. */
    static @Nullable Map<?, ?> readMap(String text) {
        return Lazy.read(text, Map.class);
    }
}
