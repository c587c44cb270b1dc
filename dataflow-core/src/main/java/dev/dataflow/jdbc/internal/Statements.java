package dev.dataflow.jdbc.internal;

import dev.dataflow.jdbc.internal.catalog.TableColumn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Helpers that run one SQL statement on a connection and collect its result. */
public final class Statements {
    private Statements() {}

    /** Makes something of a result's current row. */
    public interface RowReader<T> {
        T map(ResultSet row) throws SQLException;
    }

    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public static long update(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(sql);
        }
    }

    public static long update(Connection connection, String sql, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, parameters)) {
            return statement.executeUpdate();
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, @Nullable Object[] parameters)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    public static <T> List<T> query(
            Connection connection, String sql, RowReader<T> mapper, @Nullable Object... parameters)
            throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, parameters)) {
            return all(statement.executeQuery(), mapper);
        }
    }

    /** Maps the row of a query that always has one. */
    public static <T> T first(Connection connection, String sql, RowReader<T> mapper, @Nullable Object... parameters)
            throws SQLException {
        return query(connection, sql, mapper, parameters).get(0);
    }

    public static List<String> texts(Connection connection, String sql, @Nullable Object... parameters)
            throws SQLException {
        return query(connection, sql, row -> row.getString(1), parameters);
    }

    /** Runs statements in one round trip, and gives the first value of the query that ends them. */
    public static String textAfter(Connection connection, String statements, String parameter) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(statements)) {
            statement.setString(1, parameter);
            boolean isQuery = statement.execute();
            while (!isQuery && statement.getUpdateCount() >= 0) {
                isQuery = statement.getMoreResults();
            }
            return all(statement.getResultSet(), row -> row.getString(1)).get(0);
        }
    }

    /** Each row's second value by its first. */
    public static Map<String, String> pairs(Connection connection, String sql, @Nullable Object... parameters)
            throws SQLException {
        Map<String, String> pairs = new LinkedHashMap<>();
        query(connection, sql, row -> pairs.put(row.getString(1), row.getString(2)) == null, parameters);
        return pairs;
    }

    /** All values of the current row, as text. */
    public static List<String> fields(ResultSet row) throws SQLException {
        List<String> fields = new ArrayList<>();
        for (int column = 1, count = row.getMetaData().getColumnCount(); column <= count; column++) {
            fields.add(String.valueOf(row.getString(column)));
        }
        return fields;
    }

    public static long count(Connection connection, String from) throws SQLException {
        return first(connection, "SELECT count(*) FROM " + from, row -> row.getLong(1));
    }

    /** Maps every row, and closes the result. */
    public static <T> List<T> all(ResultSet result, RowReader<T> mapper) throws SQLException {
        try (result) {
            List<T> all = new ArrayList<>();
            while (result.next()) {
                all.add(mapper.map(result));
            }
            return all;
        }
    }

    /** Gathers rows of an index's name and a column's name, in order, into each index's columns. */
    public static Collection<List<String>> keys(Connection connection, String sql, @Nullable Object... parameters)
            throws SQLException {
        Map<String, List<String>> keys = new LinkedHashMap<>();
        query(
                connection,
                sql,
                row -> keys.computeIfAbsent(row.getString(1), index -> new ArrayList<>())
                        .add(Objects.toString(row.getString(2), "")),
                parameters);
        return keys.values();
    }

    /** A size or a scale from the catalog, where null means that there is no limit. */
    public static int limit(ResultSet row, String column) throws SQLException {
        long limit = row.getLong(column);
        return row.wasNull() ? TableColumn.UNLIMITED : (int) Math.min(limit, TableColumn.UNLIMITED);
    }
}
