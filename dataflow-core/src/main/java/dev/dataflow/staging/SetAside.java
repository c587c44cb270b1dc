package dev.dataflow.staging;

import dev.dataflow.Row;
import dev.dataflow.value.Values;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Keeps the items that were rejected while staging, on disk, until the reader can hand them to the engine. */
final class SetAside {
    private final Connection connection;
    private long added;
    private long taken;
    private boolean afterGood;

    record Entry(
            String table,
            long line,
            String reason,
            @Nullable String item,
            boolean afterGood) {}

    SetAside(Connection connection) throws SQLException {
        this.connection = connection;
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate("CREATE TEMP TABLE dataflow_rejected (source, line, reason, item, after_good)");
        }
    }

    void add(String table, long line, String reason, @Nullable Row item) throws SQLException {
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO dataflow_rejected VALUES (?,?,?,?,?)")) {
            insert.setString(1, table);
            insert.setLong(2, line);
            insert.setString(3, reason);
            insert.setString(4, item == null ? null : Values.text(item));
            insert.setBoolean(5, afterGood);
            insert.executeUpdate();
        }
        added++;
        afterGood = false;
    }

    /** Notes that a source has given a good item, which ends a series of rejections. */
    void sawGood() {
        afterGood = true;
    }

    boolean isEmpty() {
        return taken == added;
    }

    Entry take() throws SQLException {
        try (PreparedStatement select =
                connection.prepareStatement("SELECT * FROM dataflow_rejected WHERE rowid = ?")) {
            select.setLong(1, ++taken);
            ResultSet row = select.executeQuery();
            row.next();
            return new Entry(row.getString(1), row.getLong(2), row.getString(3), row.getString(4), row.getBoolean(5));
        }
    }
}
