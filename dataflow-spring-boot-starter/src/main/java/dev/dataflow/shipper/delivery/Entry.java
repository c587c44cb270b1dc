package dev.dataflow.shipper.delivery;

import dev.dataflow.RejectedItemException;
import dev.dataflow.shipper.Change;
import dev.dataflow.shipper.Change.Kind;
import dev.dataflow.shipper.queue.ChangeQueue.Queued;
import dev.dataflow.value.Values;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;

/**
 * One or more changes of an id, merged.
 *
 * @param number the place in the queue of the last of them
 */
public record Entry(long number, String id, Kind kind, Map<String, @Nullable Object> fields) {
    private static final ObjectReader FIELDS = Json.MAPPER
            .readerFor(new TypeReference<Map<String, @Nullable Object>>() {})
            .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** A change as it is queued: {@code [id, fields]}, with null for the fields of a deletion. */
    public static String body(String id, @Nullable Map<String, ? extends @Nullable Object> fields) {
        try {
            return Json.MAPPER.writeValueAsString(new @Nullable Object[] {id, fields});
        } catch (JacksonException e) {
            throw new RejectedItemException(
                    "The change of the id %s cannot be written as JSON: %s. Push plain values."
                            .formatted(Values.quote(id), e.getOriginalMessage()),
                    e);
        }
    }

    static Entry of(Queued queued) {
        try (JsonParser parser = FIELDS.createParser(queued.body())) {
            parser.nextToken();
            String id = parser.nextStringValue();
            parser.nextToken();
            Map<String, @Nullable Object> fields = FIELDS.readValue(parser);
            return fields == null
                    ? new Entry(queued.number(), id, Kind.DELETE, Map.of())
                    : new Entry(queued.number(), id, Kind.UPDATE, fields);
        }
    }

    /** The one change that does what this and then the later one do. */
    Entry then(Entry later) {
        if (later.kind != Kind.UPDATE) {
            return later;
        }
        Map<String, @Nullable Object> both = new LinkedHashMap<>(fields);
        both.putAll(later.fields);
        return new Entry(later.number, id, kind == Kind.UPDATE ? Kind.UPDATE : Kind.REPLACE, both);
    }

    /** Whether the later change leaves no trace of this one. */
    boolean supersededBy(Entry later) {
        return later.kind != Kind.UPDATE
                || (kind == Kind.UPDATE && later.fields.keySet().containsAll(fields.keySet()));
    }

    Change asChange(String model) {
        return new Change(model, id, kind, Collections.unmodifiableMap(fields));
    }
}
