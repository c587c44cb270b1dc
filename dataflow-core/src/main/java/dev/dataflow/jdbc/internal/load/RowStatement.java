package dev.dataflow.jdbc.internal.load;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement that is run once for each row, with some of the row's values as its parameters. */
public final class RowStatement implements AutoCloseable {
    private final JdbcDialect dialect;
    private final String sql;
    private final PreparedStatement statement;
    private final int[] places;

    public RowStatement(Connection connection, String sql, LoadPlan load, List<TableColumn> parameters)
            throws SQLException {
        this.dialect = load.dialect();
        this.sql = sql;
        this.places = load.placesOf(parameters);
        this.statement = connection.prepareStatement(sql);
    }

    /** Gives the rows for which it is not known to have found or added one. */
    public List<@Nullable Object[]> executeAll(List<@Nullable Object[]> rows) throws SQLException {
        // HSQLDB refuses an empty batch.
        if (rows.isEmpty() || !dialect.batches()) {
            List<@Nullable Object[]> missed = new ArrayList<>();
            for (@Nullable Object[] row : rows) {
                if (execute(row) == 0) {
                    missed.add(row);
                }
            }
            return missed;
        }
        statement.clearBatch();
        for (@Nullable Object[] row : rows) {
            bind(row);
            statement.addBatch();
        }
        int[] counts = statement.executeBatch();
        return IntStream.range(0, counts.length)
                .filter(i -> counts[i] <= 0)
                .mapToObj(rows::get)
                .toList();
    }

    /** Gives the number of rows that it found or added. */
    int execute(@Nullable Object[] row) throws SQLException {
        bind(row);
        int count = statement.executeUpdate();
        dialect.checkWarnings(statement);
        return count;
    }

    /** Whether it gives a row, being a query. */
    boolean finds(@Nullable Object[] row) throws SQLException {
        bind(row);
        try (ResultSet found = statement.executeQuery()) {
            return found.next();
        }
    }

    private void bind(@Nullable Object[] row) throws SQLException {
        dialect.checkSize(sql, row);
        for (int i = 0; i < places.length; i++) {
            dialect.types().bind(statement, i + 1, row[places[i]]);
        }
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }
}
