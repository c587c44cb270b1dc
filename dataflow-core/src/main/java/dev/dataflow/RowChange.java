package dev.dataflow;

import dev.dataflow.value.Names;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job did, or would do, to one row of a table.
 *
 * @param key the columns by which the job knew the row
 * @param id the row's primary key; empty if it has none, or none yet
 * @param before null for a new row. For a deleted one it has all columns, and otherwise those that the job writes.
 * @param after null for a deleted row; for one that is marked as removed, it has the mark
 * @param at when the job applied its changes, or worked them out
 * @param source the file that the row came from, if any
 * @param line its line there, or 0
 */
public record RowChange(
        Kind kind,
        String table,
        Map<String, @Nullable Object> key,
        Map<String, @Nullable Object> id,
        @Nullable Map<String, @Nullable Object> before,
        @Nullable Map<String, @Nullable Object> after,
        long jobId,
        Instant at,
        @Nullable String source,
        long line) {
    public enum Kind {
        INSERT,
        UPDATE,
        REMOVE
    }

    /** The column's value before the change, whatever the name's case and underscores; null also if the change lacks the column. */
    public @Nullable Object before(String column) {
        return valueIn(before, column);
    }

    /** As {@link #before(String)}, for the value after the change. */
    public @Nullable Object after(String column) {
        return valueIn(after, column);
    }

    private static @Nullable Object valueIn(@Nullable Map<String, @Nullable Object> values, String column) {
        if (values == null || values.containsKey(column)) {
            return values == null ? null : values.get(column);
        }
        List<String> names = List.copyOf(values.keySet());
        int index = Names.of(names).indexOf(column);
        return index < 0 ? null : values.get(names.get(index));
    }
}
