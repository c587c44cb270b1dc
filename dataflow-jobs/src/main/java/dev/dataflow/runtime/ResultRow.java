package dev.dataflow.runtime;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row of a query on the job store's database. Each call reads the next column, in the order of the SELECT. */
public final class ResultRow {
    private final ResultSet rows;
    private int column;

    /** Turns a row into a value. */
    @FunctionalInterface
    public interface Mapper<T> {
        T map(ResultRow row) throws SQLException;
    }

    /** The row that the result is at. */
    public ResultRow(ResultSet rows) {
        this.rows = rows;
    }

    public long number() throws SQLException {
        return rows.getLong(++column);
    }

    public int integer() throws SQLException {
        return rows.getInt(++column);
    }

    public @Nullable Long numberOrNull() throws SQLException {
        long value = number();
        return rows.wasNull() ? null : value;
    }

    public boolean flag() throws SQLException {
        return rows.getBoolean(++column);
    }

    public String text() throws SQLException {
        return Objects.requireNonNull(textOrNull());
    }

    public @Nullable String textOrNull() throws SQLException {
        return rows.getString(++column);
    }

    public Instant instant() throws SQLException {
        return Instant.ofEpochMilli(number());
    }

    public @Nullable Instant instantOrNull() throws SQLException {
        Long millis = numberOrNull();
        return millis == null ? null : Instant.ofEpochMilli(millis);
    }
}
