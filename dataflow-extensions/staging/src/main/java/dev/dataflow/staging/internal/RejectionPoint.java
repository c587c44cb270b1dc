package dev.dataflow.staging.internal;

import dev.dataflow.Decision;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The staged table, and the change of it, at which an item was rejected, so that a replay can start there. It is stored with the item, as one more column.
 *
 * @param change the change of the table that was given it; or {@link #AS_READ}, or {@link #AS_INPUT}
 */
record RejectionPoint(String table, int change) {
    static final String COLUMN = "_staged";

    /** The item is what the table's reader gave. */
    static final int AS_READ = 0;

    /** The item is that reader's input, for it to restore. */
    static final int AS_INPUT = -1;

    private static final Pattern FORM = Pattern.compile("(?s)(.*) at (-1|\\d{1,9})");

    /** Returns null for a row of the query's result. */
    static @Nullable RejectionPoint of(Row stored) {
        if (stored.header().indexOf(COLUMN) < 0) {
            return null;
        }
        Matcher parts = FORM.matcher(String.valueOf(stored.get(COLUMN)));
        if (!parts.matches()) {
            throw new RejectedItemException("The column " + COLUMN + " was changed. Put it back as it was.");
        }
        return new RejectionPoint(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    String encode() {
        return table + " at " + change;
    }

    /** Under this key the job keeps the columns that the table had there. */
    Decision<List<String>> columnsKey() {
        return Decision.names("staged columns:" + new RejectionPoint(table, Math.max(change, AS_READ)).encode());
    }
}
