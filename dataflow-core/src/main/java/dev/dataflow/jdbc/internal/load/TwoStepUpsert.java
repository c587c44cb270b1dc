package dev.dataflow.jdbc.internal.load;

import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An upsert in standard SQL: updates by key, and inserts the rows whose key is new. */
public record TwoStepUpsert(LoadPlan load) implements RowLoader {

    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        try (RowStatement insert = insert(connection);
                RowStatement update = load.updated().isEmpty() ? null : update(connection)) {
            // An update that skips unchanged rows counts them as it does missing ones. Tried again later, such a
            // row would undo a later one with its key.
            boolean updatesFirst = !load.dialect().warnsOnly(connection)
                    && load.differs(load::placeholder).isEmpty();
            rows.writeChanged(connection, search, (from, to) -> {
                List<@Nullable Object[]> range = rows.between(from, to);
                List<@Nullable Object[]> rest = update != null && updatesFirst ? update.executeAll(range) : range;
                if (load.dialect().batchesInsertSelect()) {
                    writeBatches(insert, update, rest);
                } else {
                    writeSingly(insert, update, rest);
                }
            });
        }
    }

    /** Writes the rows, and gives those that neither added nor changed one. */
    List<@Nullable Object[]> writeCounting(Connection connection, List<@Nullable Object[]> rows) throws SQLException {
        try (RowStatement insert = insert(connection);
                RowStatement update = load.updated().isEmpty() ? null : update(connection)) {
            return writeBatches(insert, update, rows);
        }
    }

    private static List<@Nullable Object[]> writeBatches(
            RowStatement insert, @Nullable RowStatement update, List<@Nullable Object[]> rows) throws SQLException {
        List<@Nullable Object[]> notInserted = insert.executeAll(rows);
        // Among these are the repeats of a key that has only now been inserted.
        return update == null ? notInserted : update.executeAll(notInserted);
    }

    private static void writeSingly(RowStatement insert, @Nullable RowStatement update, List<@Nullable Object[]> rows)
            throws SQLException {
        for (@Nullable Object[] row : rows) {
            if (update == null || update.execute(row) == 0) {
                insert.execute(row);
            }
        }
    }

    private RowStatement insert(Connection connection) throws SQLException {
        String sameKey = load.sameKey(load::placeholder);
        String sql = "%s SELECT %s FROM (SELECT count(*) AS matches FROM %s WHERE %s) existing WHERE matches = 0"
                .formatted(load.insertInto(), load.placeholders(), load.table().sql(), sameKey);
        List<TableColumn> parameters = new ArrayList<>(load.columns());
        parameters.addAll(load.sameKeyParameters());
        return new RowStatement(connection, sql, load, parameters);
    }

    private RowStatement update(Connection connection) throws SQLException {
        String sql = load.update(load::placeholder) + " WHERE " + load.sameKey(load::placeholder);
        List<TableColumn> parameters = new ArrayList<>(load.updated());
        parameters.addAll(load.sameKeyParameters());
        Optional<String> differs = load.differs(load::placeholder);
        if (differs.isPresent()) {
            sql += " AND (" + differs.get() + ")";
            parameters.addAll(load.compared());
        }
        return new RowStatement(connection, sql, load, parameters);
    }
}
