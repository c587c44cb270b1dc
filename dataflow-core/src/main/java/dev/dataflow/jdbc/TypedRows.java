package dev.dataflow.jdbc;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.RejectedItemException;
import dev.dataflow.value.ToRow;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some items of a batch, as values for a load's columns. Each is typed when it is first asked for, so that the database
 * can work on the rows before it; one that does not fit is rejected then.
 */
final class TypedRows {
    private static final Object[] REJECTED = {};

    private final Batch<?> batch;
    private final int offset;
    private final Layout layout;
    private final ToRow toRow;
    private final Dialect dialect;
    private final Object[][] rows;
    private int rejected;
    private boolean anyRefused;

    TypedRows(Batch<?> batch, int from, int to, Layout layout, ToRow toRow, Dialect dialect) {
        this.batch = batch;
        this.offset = from;
        this.layout = layout;
        this.toRow = toRow;
        this.dialect = dialect;
        this.rows = new Object[to - from][];
    }

    int size() {
        return rows.length;
    }

    int accepted() {
        return rows.length - rejected;
    }

    /** Whether the database has refused a row that seemed to fit. */
    boolean anyRefused() {
        return anyRefused;
    }

    /** The row's values, or null if it is rejected. */
    @Nullable
    Object @Nullable [] get(int index) {
        if (rows[index] == null) {
            try {
                rows[index] = layout.type(toRow.apply(batch.items().get(offset + index)));
            } catch (RejectedItemException e) {
                rows[index] = REJECTED;
                rejected++;
                batch.reject(offset + index, requireNonNull(e.getMessage()));
            }
        }
        return rows[index] == REJECTED ? null : rows[index];
    }

    /** The rows of this range that are not rejected. */
    List<@Nullable Object[]> between(int from, int to) {
        List<@Nullable Object[]> range = new ArrayList<>(to - from);
        for (int index = from; index < to; index++) {
            @Nullable Object[] row = get(index);
            if (row != null) {
                range.add(row);
            }
        }
        return range;
    }

    /** The index of the nth row, from 1, of those that were sent beginning at {@code from}; -1 if there is none. */
    int nth(int from, int n) {
        for (int index = from, seen = 0; index < rows.length && seen < n; index++) {
            if (get(index) != null && ++seen == n) {
                return index;
            }
        }
        return -1;
    }

    /** Writes all the rows by this means, and rejects those that the database refuses. */
    void write(Connection connection, RefusalSearch search, RefusalSearch.Attempt attempt) throws Exception {
        if (layout.load().table().has(Table.Trait.NOT_TRANSACTIONAL)) {
            search.writeSingly(size(), attempt, this::refuse);
        } else {
            search.write(connection, size(), attempt, this::refuse);
        }
    }

    private void refuse(int index, Exception failure) throws Exception {
        rows[index] = REJECTED;
        rejected++;
        anyRefused = true;
        Reasons.reject(batch, offset + index, failure, dialect);
    }
}
