package dev.dataflow.jdbc;

import dev.dataflow.Batch;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Neighbouring items of a batch, as values for one load's columns. */
final class TypedRows {
    private final Batch<?> batch;
    private final int offset;
    private final Layout layout;
    private final Dialect dialect;
    private final @Nullable Object[][] rows;
    private boolean anyRefused;

    /** The rows begin at this offset in the batch; one that is already rejected is null. */
    TypedRows(Batch<?> batch, int offset, @Nullable Object[][] rows, Layout layout, Dialect dialect) {
        this.batch = batch;
        this.offset = offset;
        this.layout = layout;
        this.dialect = dialect;
        this.rows = rows;
    }

    Layout layout() {
        return layout;
    }

    int size() {
        return rows.length;
    }

    int accepted() {
        int accepted = 0;
        for (Object row : rows) {
            accepted += row == null ? 0 : 1;
        }
        return accepted;
    }

    /** Whether the database has refused a row that seemed to fit. */
    boolean anyRefused() {
        return anyRefused;
    }

    /** The row's values, or null if it is rejected. */
    @Nullable
    Object @Nullable [] get(int index) {
        return rows[index];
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
        rows[index] = null;
        anyRefused = true;
        Reasons.reject(batch, offset + index, failure, dialect);
    }
}
