package dev.dataflow.jdbc.internal.load;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.read.ReadSelection;
import dev.dataflow.jdbc.internal.read.ReadSession;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Inserts rows that no key would find again, and asks the driver what the database has generated for these columns. */
public record GeneratedKeyLoader(LoadPlan load, List<TableColumn> generated) implements RowLoader {
    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        JdbcDialect dialect = load.dialect();
        String sql = "%s VALUES (%s)".formatted(load.insertInto(), load.placeholders());
        ReadSession session =
                dialect.reading(connection, ReadSelection.ofTable(load.table().name()));
        // A warning, which is all that may tell of a bent value, is kept only for a batch's last row.
        boolean batched = dialect.batchesReturnKeys() && !dialect.warnsOnly(connection);
        rows.write(connection, search, (from, to) -> {
            int[] indexes = rows.indexes(from, to).toArray();
            List<RowKey> keys = new ArrayList<>();
            try (PreparedStatement insert = connection.prepareStatement(
                    sql, TableColumn.names(generated).toArray(String[]::new))) {
                for (@Nullable Object[] row : rows.between(from, to)) {
                    dialect.checkSize(sql, row);
                    for (int i = 0; i < row.length; i++) {
                        dialect.types().bind(insert, i + 1, row[i]);
                    }
                    if (batched) {
                        insert.addBatch();
                    } else if (insert.executeUpdate() > 0) {
                        dialect.checkWarnings(insert);
                        keys.addAll(keysOf(insert, session));
                    }
                }
                if (batched && indexes.length > 0) {
                    insert.executeBatch();
                    keys.addAll(keysOf(insert, session));
                }
            }
            if (keys.size() != indexes.length) {
                throw new DataflowException(
                        "The table '%s' gave %d ids for %d rows, so their children cannot be written. Give it a unique key that the items have."
                                .formatted(load.table(), keys.size(), indexes.length));
            }
            for (int i = 0; i < indexes.length; i++) {
                rows.generated(indexes[i], keys.get(i));
            }
        });
    }

    private List<RowKey> keysOf(PreparedStatement insert, ReadSession session) throws SQLException {
        return Statements.all(insert.getGeneratedKeys(), row -> {
            @Nullable Object[] values = new Object[generated.size()];
            for (int i = 0; i < values.length; i++) {
                ColumnType type = generated.get(i).type();
                // Derby gives any generated number as a decimal.
                values[i] = type == ColumnType.INTEGER || type == ColumnType.BIGINT
                        ? (Object) row.getLong(i + 1)
                        : session.get(row, i + 1, type);
            }
            return new RowKey(values);
        });
    }
}
