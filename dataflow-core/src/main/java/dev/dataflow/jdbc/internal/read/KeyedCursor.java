package dev.dataflow.jdbc.internal.read;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.JdbcDialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a scan in the order of its key, without the values that were selected only to resume by. */
record KeyedCursor(RowCursor rows, SortKey key, boolean hides, ConnectionReset sorting) implements RowCursor {
    /** @param from the key of the first row; none at the beginning */
    record Start(TableScan scan, List<Object> from) {}

    static RowCursor open(Connection connection, JdbcDialect dialect, SqlQuery query, Start start, Wanted wanted)
            throws SQLException {
        ReadDialect reading = dialect.reading();
        SortKey key = start.scan().sortKey();
        if (!start.from().isEmpty()) {
            // To a collation 'a' and 'A' may tie. Which of them was read before the checkpoint cannot be told.
            try (RowCursor equal = reading.run(connection, dialect, start.scan().rowsAt(start.from()), wanted)) {
                boolean found = equal.next() != null;
                if (found && equal.next() != null) {
                    throw key.tie(start.from().get(0));
                }
            }
        }
        ConnectionReset sorting = reading.sortWhole(connection, start.scan());
        try {
            RowCursor rows = reading.run(connection, dialect, query, wanted);
            boolean hides = !key.standIns().isEmpty();
            return hides || !sorting.equals(ConnectionReset.NOTHING)
                    ? new KeyedCursor(rows, key, hides, sorting)
                    : rows;
        } catch (SQLException | RuntimeException e) {
            try (sorting) {
                throw e;
            }
        }
    }

    @Override
    public List<String> names() {
        return rows.names().subList(0, rows.names().size() - key.standIns().size());
    }

    @Override
    public @Nullable Object @Nullable [] next() throws SQLException {
        @Nullable Object[] values = rows.next();
        return values == null || !hides ? values : key.split(values);
    }

    @Override
    public void close() throws SQLException {
        try (sorting) {
            rows.close();
        }
    }
}
