package dev.dataflow.shipper;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Subscriber} is to do to one id of a model: one or more pushes, merged.
 *
 * @param fields as JSON has them: texts, numbers, booleans, nulls, lists and maps
 */
public record Change(String model, String id, Kind kind, Map<String, @Nullable Object> fields) {

    /** What a subscriber should do. */
    public enum Kind {
        /** Set these fields and keep the others; create what is missing. */
        UPDATE,
        /** Keep these fields only: the id was deleted and then pushed again. */
        REPLACE,
        DELETE
    }
}
