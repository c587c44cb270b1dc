package dev.dataflow.internal.engine;

import dev.dataflow.Row;
import dev.dataflow.value.JsonText;
import java.io.StringWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.DateTimeFeature;

/** Stores rejected items as JSON and reads them back. A run without rejections never loads it, or Jackson. */
public final class ItemJson {
    // A step that is replayed must find the zone that it had, not only its offset.
    private static final ObjectWriter WRITER = JsonText.MAPPER.writer().with(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID);

    private static volatile Map.@Nullable Entry<ReplayRoute, String> lastRoute;

    private ItemJson() {}

    /** Most of a job's rejections have the same. */
    static String ofRoute(ReplayRoute route) {
        Map.Entry<ReplayRoute, String> known = lastRoute;
        if (known == null || !known.getKey().equals(route)) {
            known = Map.entry(route, write(route));
            lastRoute = known;
        }
        return known.getValue();
    }

    /** An item that is JSON already. */
    record Raw(String json) {}

    public static String write(@Nullable Object item) {
        if (item instanceof Raw raw) {
            return raw.json;
        }
        try {
            return item instanceof Row row ? write(row) : WRITER.writeValueAsString(item);
        } catch (JacksonException e) {
            // A rejection must be stored whatever the item is; this one can be read by a person, though not replayed.
            return JsonText.write(String.valueOf(item));
        }
    }

    /** As the row's own JSON, without a map and a search for its serializer: half of a file may be rejected. */
    private static String write(Row row) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = WRITER.createGenerator(text)) {
            json.writeStartObject();
            for (int i = 0; i < row.size(); i++) {
                if (row.get(i) instanceof String value) {
                    json.writeStringProperty(row.header().names().get(i), value);
                } else if (row.has(i)) {
                    json.writePOJOProperty(row.header().names().get(i), row.get(i));
                }
            }
            json.writeEndObject();
        }
        return text.toString();
    }

    static <T> @Nullable T read(String json, Class<T> type) {
        return JsonText.MAPPER.readValue(json, type);
    }

    static boolean isChangeable(@Nullable Object item) {
        if (item == null || item instanceof Record || item instanceof Row || item instanceof Enum<?>) {
            return false;
        }
        return item instanceof Map<?, ?>
                || item instanceof Collection<?>
                || !item.getClass().getName().startsWith("java.");
    }

    /** The name of a class that the item can be read back as. */
    static String typeOf(@Nullable Object item) {
        if (item instanceof Map<?, ?>) {
            return Map.class.getName();
        }
        if (item instanceof Collection<?>) {
            return List.class.getName();
        }
        return (item == null ? Object.class : item.getClass()).getName();
    }
}
