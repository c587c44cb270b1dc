package dev.dataflow.jdbc.internal.mysql;

import static java.util.Objects.requireNonNull;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.read.ReadDialect;
import dev.dataflow.jdbc.internal.read.ResultCursor;
import dev.dataflow.jdbc.internal.read.RowCursor;
import dev.dataflow.jdbc.internal.read.SortKey;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import dev.dataflow.jdbc.internal.read.TableScan;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Streams a query's rows from MariaDB and MySQL, for which each driver has its own signal. */
record MySqlReading(MySqlDialect server) implements ReadDialect {
    /** The server gives up on a client that takes no rows for this long; its default is a minute. */
    private static final int PATIENCE_SECONDS = 86_400;

    private static final int QUERY_INTERRUPTED = 1317;

    /** A collation has up to so many bytes of weights for a character. */
    private static final int SORTED_BYTES = 8;

    private static final int LONGEST_KEY = 65_536;
    /** For a column that may be longer, a look at its values costs less than sorting by all that it could hold. */
    private static final int LONGEST_UNMEASURED = 1024;
    /** The server needs room for fifteen keys. */
    private static final int KEYS_IN_BUFFER = 32;

    @Override
    public RowCursor run(Connection connection, JdbcDialect dialect, SqlQuery query, RowCursor.Wanted wanted)
            throws SQLException {
        MySqlDriver driver = MySqlDriver.of(connection);
        ConnectionReset limits = MySqlSession.set(
                connection,
                Map.of(
                        "net_write_timeout",
                        String.valueOf(PATIENCE_SECONDS),
                        server.mariaDb() ? "max_statement_time" : "max_execution_time",
                        "0",
                        "sql_select_limit",
                        Long.toUnsignedString(-1)));
        boolean floats;
        ConnectionReset timeout = driver.leaveWriteTimeout();
        ConnectionReset zone;
        try {
            List<ColumnType> types = wanted.types().isEmpty() ? describe(connection, query, wanted) : wanted.types();
            // A table's FLOAT is selected as a double. Around a query, that would undo its ORDER BY.
            floats = wanted.types().isEmpty() && types.contains(ColumnType.REAL);
            boolean instants = types.isEmpty()
                    || types.contains(ColumnType.INSTANT)
                    || (server.offset().equals(ZoneOffset.UTC) && query.hasInstantParameter());
            zone = instants ? server.fixOffset(connection) : ConnectionReset.NOTHING;
        } catch (SQLException | RuntimeException e) {
            try (limits;
                    timeout) {
                throw e;
            }
        }
        return ResultCursor.open(
                dialect,
                this,
                () -> ReadDialect.fetching(
                        floats
                                ? query.bind(driver.prepareOnServer(query.sql()), dialect)
                                : query.prepare(connection, dialect),
                        driver.streamingFetchSize()),
                wanted,
                () -> {
                    try (limits;
                            timeout) {
                        zone.close();
                    }
                });
    }

    /** None if the server cannot tell without running the query. */
    private List<ColumnType> describe(Connection connection, SqlQuery query, RowCursor.Wanted wanted)
            throws SQLException {
        try (PreparedStatement statement = query.prepare(connection, server)) {
            ResultSetMetaData result = statement.getMetaData();
            return result == null ? List.of() : List.of(wanted.typesOf(result, server));
        }
    }

    @Override
    public String typeName(Connection connection, SqlQuery query, String column, String reported) throws SQLException {
        if (!reported.equals("CHAR")) {
            return reported.toLowerCase(Locale.ROOT);
        }
        // An ENUM or a SET is reported as CHAR, and shows only in the type of an expression.
        String coalesced = typeOf("COALESCE(" + column + ")", query, connection);
        boolean listed = server.mariaDb()
                ? !coalesced.equals("CHAR")
                        && !typeOf(column + " + 0", query, connection).equals("DOUBLE")
                : coalesced.equals("ENUM") || coalesced.equals("SET");
        return listed ? "enum" : "char";
    }

    private String typeOf(String expression, SqlQuery query, Connection connection) throws SQLException {
        try (PreparedStatement statement = query.within("SELECT " + expression + " FROM (", ") q WHERE 1 = 0")
                        .prepare(connection, server);
                ResultSet none = statement.executeQuery()) {
            return none.getMetaData().getColumnTypeName(1);
        }
    }

    @Override
    public Optional<SortKey.StandIn> standIn(TableColumn column) {
        String name = column.typeName();
        if (name.startsWith("enum")
                || name.startsWith("set")
                || (name.equals("bit") && column.type() == ColumnType.BINARY)) {
            // These sort as numbers, but compare with text as text.
            return Optional.of(new SortKey.StandIn("CAST(%s AS UNSIGNED)".formatted(column.sql()), ColumnType.DECIMAL));
        } else if (column.type() == ColumnType.REAL) {
            return Optional.of(new SortKey.StandIn(column.sql() + " + 0e0", ColumnType.DOUBLE));
        } else if (MySqlColumns.isGeometry(name) || (column.type() == ColumnType.JSON && !server.mariaDb())) {
            throw new DataflowException("Reading cannot resume by the column '%s', being a %s. Order by another."
                    .formatted(column.name(), name));
        }
        return Optional.empty();
    }

    @Override
    public boolean comparesAsItSorts(TableColumn column) {
        return ReadDialect.super.comparesAsItSorts(column) && !MySqlColumns.isGeometry(column.typeName());
    }

    /** The server sorts by only the first max_sort_length bytes of a value, but compares all. */
    @Override
    public ConnectionReset sortWhole(Connection connection, TableScan scan) throws SQLException {
        long longest = 0;
        long sum = 0;
        for (TableColumn column : scan.key()) {
            if (column.type() == ColumnType.TEXT
                    || column.type() == ColumnType.BINARY
                    || column.type() == ColumnType.JSON) {
                long length = column.size() <= LONGEST_UNMEASURED ? column.size() : measure(connection, scan, column);
                longest = Math.max(longest, length);
                sum += length;
            }
        }
        return longest == 0
                ? ConnectionReset.NOTHING
                : MySqlSession.set(
                        connection,
                        Map.of(
                                "max_sort_length", atLeast("max_sort_length", SORTED_BYTES * longest),
                                "sort_buffer_size", atLeast("sort_buffer_size", KEYS_IN_BUFFER * SORTED_BYTES * sum)));
    }

    private static String atLeast(String variable, long bytes) {
        return "CAST(GREATEST(@@" + variable + ", " + bytes + ") AS UNSIGNED)";
    }

    private long measure(Connection connection, TableScan scan, TableColumn column) throws SQLException {
        String label = server.quote(scan.sortKey().label(column));
        SqlQuery longest = scan.rows(List.of()).within("SELECT MAX(CHAR_LENGTH(" + label + ")) FROM (", ") m");
        try (RowCursor cursor =
                run(connection, server, longest, new RowCursor.Wanted(List.of(ColumnType.BIGINT), false))) {
            long length = requireNonNull(cursor.next())[0] instanceof Long found ? found : 0;
            // To the end, so that there is nothing to cancel.
            cursor.next();
            if (length > LONGEST_KEY) {
                throw new DataflowException(
                        "Reading cannot resume by the column '%s', which has values longer than %d characters. Order by another."
                                .formatted(column.name(), LONGEST_KEY));
            }
            return length;
        }
    }

    @Override
    public String selected(TableColumn column) {
        // As a FLOAT it would come with only six digits.
        return column.type() == ColumnType.REAL ? "%1$s + 0e0 AS %1$s".formatted(column.sql()) : column.sql();
    }

    @Override
    public ColumnType typeOf(ResultSetMetaData result, int column) throws SQLException {
        String name = result.getColumnTypeName(column).toLowerCase(Locale.ROOT);
        return switch (name) {
            case "boolean" -> ColumnType.FLAG;
            case "bit" -> result.getPrecision(column) == 1 ? ColumnType.FLAG : ColumnType.BINARY;
            default -> MySqlColumns.type(name.replace(" unsigned", "").replace("integer", "int"), name);
        };
    }

    @Override
    public @Nullable Object get(ResultSet result, int column, ColumnType type) throws SQLException {
        return switch (type) {
            case DATE, TIMESTAMP, INSTANT -> date(result, column, type);
            case TIME -> {
                String text = result.getString(column);
                yield text == null || MySqlTypes.isDuration(text) ? text : LocalTime.parse(text);
            }
            case UUID ->
                Optional.ofNullable(result.getString(column))
                        .map(UUID::fromString)
                        .orElse(null);
            case OTHER -> {
                String text = result.getString(column);
                // MySQL's driver makes a date of a year.
                yield text != null
                                && result.getMetaData()
                                        .getColumnTypeName(column)
                                        .equals("YEAR")
                        ? String.format(Locale.ROOT, "%04d", result.getInt(column))
                        : text;
            }
            default -> ReadDialect.super.get(result, column, type);
        };
    }

    private @Nullable Object date(ResultSet result, int column, ColumnType type) throws SQLException {
        Object value;
        try {
            value = result.getObject(column, (type == ColumnType.INSTANT ? ColumnType.TIMESTAMP : type).javaType());
        } catch (SQLException | DateTimeException e) {
            value = null;
        }
        if (value == null) {
            // One driver gives null for a date with zeros, and the other throws.
            return result.getString(column);
        }
        return type == ColumnType.INSTANT ? ((LocalDateTime) value).toInstant(server.offset()) : value;
    }

    @Override
    public void abandon(Statement statement, ResultSet result) throws SQLException {
        // Closing alone would read every remaining row.
        statement.cancel();
        try {
            result.close();
        } catch (SQLException e) {
            if (e.getErrorCode() != QUERY_INTERRUPTED) {
                throw e;
            }
        }
    }
}
