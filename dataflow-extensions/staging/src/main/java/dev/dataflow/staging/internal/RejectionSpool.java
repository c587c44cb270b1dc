package dev.dataflow.staging.internal;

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
    private boolean afterGood;

    /** @param item with its {@link RejectionPoint} */
    record Entry(String table, long line, String reason, Row item, boolean afterGood) {}

    RejectionSpool(Connection connection) throws SQLException {
        this.connection = connection;
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate("CREATE TEMP TABLE dataflow_rejected (source, line, reason, item, after_good)");
        }
    }

    void add(RejectionPoint entrance, long line, String reason, @Nullable Row item) throws SQLException {
        Row stored = (item == null ? Row.of(Map.of()) : item).with(RejectionPoint.COLUMN, entrance.encode());
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO dataflow_rejected VALUES (?,?,?,?,?)")) {
            insert.setString(1, entrance.table());
            insert.setLong(2, line);
            insert.setString(3, reason);
            insert.setString(4, JsonText.write(stored));
            insert.setBoolean(5, afterGood);
            insert.executeUpdate();
        }
        size++;
        afterGood = false;
    }

    /** Notes that a source has given a good item, which ends a series of rejections. */
    void sawGood() {
        afterGood = true;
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
            Row item = new ToRow().apply(Objects.requireNonNull(JsonText.tryRead(row.getString(4), Map.class)));
            return new Entry(row.getString(1), row.getLong(2), row.getString(3), item, row.getBoolean(5));
        }
    }
}
