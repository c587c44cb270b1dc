package dev.dataflow.jdbc.internal.history;

import dev.dataflow.DataflowException;
import dev.dataflow.value.JsonText;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Spells a map of {@link KeptRows kept values} as JSON from which each comes back with its class. One that JSON lacks is an object with its tag as the only key. */
public final class KeptJson {
    private static final Map<Class<?>, String> TAGS = Map.of(
            BigDecimal.class,
            "decimal",
            Double.class,
            "double",
            Float.class,
            "float",
            LocalDate.class,
            "date",
            LocalTime.class,
            "time",
            LocalDateTime.class,
            "timestamp",
            Instant.class,
            "instant",
            UUID.class,
            "uuid",
            byte[].class,
            "bytes");

    private KeptJson() {}

    /** The map in a form that JSON keeps. */
    public static Map<String, @Nullable Object> tagged(Map<?, ?> map) {
        Map<String, @Nullable Object> tagged = new LinkedHashMap<>();
        map.forEach((name, value) -> tagged.put(String.valueOf(name), tag(value)));
        return tagged;
    }

    private static @Nullable Object tag(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(element -> tagged((Map<?, ?>) element)).toList();
        }
        String tag = value == null ? null : TAGS.get(value.getClass());
        return tag == null
                ? value
                : Map.of(
                        tag,
                        value instanceof byte[] bytes
                                ? Base64.getEncoder().encodeToString(bytes)
                                : String.valueOf(value));
    }

    public static String write(Map<?, ?> map) {
        return JsonText.write(tagged(map));
    }

    public static Map<String, @Nullable Object> read(String json) {
        return mapOf(JsonText.MAPPER.readTree(json));
    }

    static Map<String, @Nullable Object> mapOf(JsonNode object) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        object.properties().forEach(member -> map.put(member.getKey(), valueOf(member.getValue())));
        return map;
    }

    private static @Nullable Object valueOf(JsonNode node) {
        return switch (node.getNodeType()) {
            case ARRAY -> node.valueStream().map(KeptJson::mapOf).toList();
            case OBJECT ->
                untag(
                        node.propertyNames().iterator().next(),
                        node.iterator().next().asString());
            case NUMBER -> node.longValue();
            case BOOLEAN -> node.booleanValue();
            case STRING -> node.asString();
            default -> null;
        };
    }

    private static Object untag(String tag, String text) {
        return switch (tag) {
            case "decimal" -> new BigDecimal(text);
            case "double" -> Double.valueOf(text);
            case "float" -> Float.valueOf(text);
            case "date" -> LocalDate.parse(text);
            case "time" -> LocalTime.parse(text);
            case "timestamp" -> LocalDateTime.parse(text);
            case "instant" -> Instant.parse(text);
            case "uuid" -> UUID.fromString(text);
            case "bytes" -> Base64.getDecoder().decode(text);
            default ->
                throw new DataflowException(
                        "The history has a value of the kind '%s', which a later version of Dataflow wrote. Use that."
                                .formatted(tag));
        };
    }
}
