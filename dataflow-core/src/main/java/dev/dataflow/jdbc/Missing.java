package dev.dataflow.jdbc;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a sync does to a row that the source no longer has.
 *
 * @param marks the value for each column that marks it; none to delete it
 */
public record Missing(Map<String, Optional<Object>> marks) {
    /** As the value for a column of dates or times: the database's clock. */
    public static final String NOW = "now";

    public Missing {
        marks = Collections.unmodifiableMap(new LinkedHashMap<>(marks));
    }

    /** Deletes it, with its children. */
    public static Missing delete() {
        return new Missing(Map.of());
    }

    /** Keeps it, and marks it. When it comes back, the column gets the source's value, or else its default. A column of dates or times is a mark whenever it is not null. */
    public static Missing set(String column, @Nullable Object value) {
        return delete().andSet(column, value);
    }

    public Missing andSet(String column, @Nullable Object value) {
        Map<String, Optional<Object>> all = new LinkedHashMap<>(marks);
        all.put(column, Optional.ofNullable(value));
        return new Missing(all);
    }
}
