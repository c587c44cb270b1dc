package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.RejectedItemException;
import dev.dataflow.json.JsonFields;
import dev.dataflow.shipper.Change;
import dev.dataflow.shipper.Change.Kind;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Queued;
import dev.dataflow.value.JsonText;
import dev.dataflow.value.Values;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * One or more of the shipper's queued changes of an id, merged so that the newest value of each field wins.
 *
 * @param number the place in the queue of the last of them
 */
public record MergedChange(long number, String id, Kind kind, Map<String, @Nullable Object> fields) {
    /** A change as it is queued: {@code [id, fields]}, with null for the fields of a deletion. */
    public static String body(String id, @Nullable Map<String, ? extends @Nullable Object> fields) {
        try {
            return JsonText.write(new @Nullable Object[] {id, fields});
        } catch (JacksonException e) {
            throw new RejectedItemException(
                    "The change of the id %s cannot be written as JSON: %s. Push plain values."
                            .formatted(Values.quote(id), e.getOriginalMessage()),
                    e);
        }
    }

    /** Takes a {@link #body} apart, and leaves its fields unparsed. */
    static MergedChange of(Queued queued) {
        String body = queued.body();
        int quote = 2;
        while (body.charAt(quote) != '"') {
            quote += body.charAt(quote) == '\\' ? 2 : 1;
        }
        String id = body.substring(2, quote);
        if (id.indexOf('\\') >= 0) {
            id = JsonText.MAPPER.readValue(body.substring(1, quote + 1), String.class);
        }
        String fields = body.substring(quote + 2, body.length() - 1);
        return fields.equals("null")
                ? new MergedChange(queued.number(), id, Kind.DELETE, Map.of())
                : new MergedChange(queued.number(), id, Kind.UPDATE, new JsonFields(fields));
    }

    /** The one change that does what this and then the later one do. */
    MergedChange then(MergedChange later) {
        if (later.kind != Kind.UPDATE) {
            return later;
        }
        Map<String, @Nullable Object> both = new LinkedHashMap<>(fields);
        both.putAll(later.fields);
        return new MergedChange(later.number, id, kind == Kind.UPDATE ? Kind.UPDATE : Kind.REPLACE, both);
    }

    /** Whether the later change leaves no trace of this one. */
    boolean supersededBy(MergedChange later) {
        return later.kind != Kind.UPDATE
                || (kind == Kind.UPDATE && later.fields.keySet().containsAll(fields.keySet()));
    }

    Change asChange(String model) {
        return new Change(model, id, kind, fields instanceof JsonFields ? fields : Collections.unmodifiableMap(fields));
    }
}
