package dev.dataflow.staging.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Rejection;
import dev.dataflow.Row;
import dev.dataflow.value.JsonText;
import dev.dataflow.value.ToRow;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps the items that were rejected while staging, on disk, until the reader can hand them to the engine. */
final class RejectionSpool {
    private static final String TAKE =
            "DELETE FROM dataflow_rejected WHERE rowid = (SELECT min(rowid) FROM dataflow_rejected) RETURNING *";

    private final Connection connection;
    private long size;

    /** @param item with its {@link RejectionPoint} */
    record Entry(String table, long line, String reason, Row item, boolean afterGood) {}

    RejectionSpool(StagingDatabase database) throws SQLException {
        this.connection = database.connection;
        database.update("CREATE TEMP TABLE dataflow_rejected (source, point, line, reason, item, after_good)");
    }

    void add(RejectionPoint point, Rejection rejection, boolean afterGood) {
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO dataflow_rejected VALUES (?,?,?,?,?,?)")) {
            insert.setString(1, point.table());
            insert.setString(2, point.encode());
            insert.setLong(3, rejection.line());
            insert.setString(4, rejection.reason());
            insert.setString(5, rejection.item());
            insert.setBoolean(6, afterGood);
            insert.executeUpdate();
        } catch (SQLException e) {
            throw new DataflowException(
                    "A rejection could not be kept in staging's temporary file: " + e.getMessage(), e);
        }
        size++;
    }

    /** From now on, {@link #take} finds none. */
    void clear() {
        size = 0;
    }

    long size() {
        return size;
    }

    /** Removes and returns the oldest; null if there is none. */
    @Nullable
    Entry take() throws SQLException {
        if (size == 0) {
            return null;
        }
        size--;
        try (Statement statement = connection.createStatement()) {
            ResultSet row = statement.executeQuery(TAKE);
            row.next();

            Map<?, ?> item = Objects.requireNonNullElse(JsonText.tryRead(row.getString(5), Map.class), Map.of());
            Row stored = new ToRow().apply(item).with(RejectionPoint.COLUMN, row.getString(2));
            return new Entry(row.getString(1), row.getLong(3), row.getString(4), stored, row.getBoolean(6));
        }
    }
}
