package dev.dataflow.jdbc.internal.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.read.ReadSession;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Streams a query's rows from MariaDB and MySQL, for which each driver has its own signal. */
final class MySqlReading extends ReadSession {
    /** The server gives up on a client that takes no rows for this long; its default is a minute. */
    private static final int PATIENCE_SECONDS = 86_400;

    private static final String ALL_ROWS = Long.toUnsignedString(-1);
    private static final int QUERY_INTERRUPTED = 1317;

    /** A collation has up to so many bytes of weights for a character. */
    private static final int SORTED_BYTES = 8;

    private static final int LONGEST_KEY = 65_536;
    /** For a column that may be longer, a look at its values costs less than sorting by all that it could hold. */
    private static final int LONGEST_UNMEASURED = 1024;
    /** The server needs room for fifteen keys. */
    private static final int KEYS_IN_BUFFER = 32;

    private final MySqlDialect server;

    MySqlReading(Connection connection, MySqlDialect server) {
        super(connection, server);
        this.server = server;
    }

    @Override
    public RowCursor run(SqlQuery query, RowCursor.Wanted wanted) throws SQLException {
        MySqlDriver driver = new MySqlDriver(connection, MySqlDriver.isMariaDb(connection));
        String timeLimit = server.mariaDb() ? "max_statement_time" : "max_execution_time";
        ConnectionReset limits =
                set(Map.of("net_write_timeout", PATIENCE_SECONDS, timeLimit, 0, "sql_select_limit", ALL_ROWS));
        boolean floats;
        ConnectionReset timeout = driver.leaveWriteTimeout();
        ConnectionReset zone;
        try {
            List<ColumnType> types = wanted.types().isEmpty() ? describe(query, wanted) : wanted.types();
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
        ResultCursor.Source source = () -> fetching(
                floats ? query.bind(driver.prepareOnServer(query.sql()), server.types()) : prepare(query),
                driver.streamingFetchSize());
        return ResultCursor.open(this, source, wanted, () -> {
            try (limits;
                    timeout) {
                zone.close();
            }
        });
    }

    /** Sets each of the session's numeric variables to its expression, until the result is closed. */
    private ConnectionReset set(Map<String, Object> variables) throws SQLException {
        List<String> names = List.copyOf(variables.keySet());
        List<String> before = Statements.first(
                connection, "SELECT @@session." + String.join(", @@session.", names), Statements::fields);
        assign(names, variables::get);
        return () -> assign(names, name -> before.get(names.indexOf(name)));
    }

    private void assign(List<String> names, Function<String, @Nullable Object> value) throws SQLException {
        Statements.execute(
                connection,
                names.stream().map(name -> name + " = " + value.apply(name)).collect(joining(", ", "SET ", "")));
    }

    /** None if the server cannot tell without running the query. */
    private List<ColumnType> describe(SqlQuery query, RowCursor.Wanted wanted) throws SQLException {
        try (PreparedStatement statement = prepare(query)) {
            ResultSetMetaData result = statement.getMetaData();
            return result == null ? List.of() : List.of(wanted.typesOf(result, this));
        }
    }

    @Override
    public String typeName(SqlQuery query, String column, String reported) throws SQLException {
        if (!reported.equals("CHAR")) {
            return reported.toLowerCase(Locale.ROOT);
        }
        // An ENUM or a SET is reported as CHAR, and shows only in the type of an expression.
        String coalesced = typeOf("COALESCE(" + column + ")", query);
        boolean listed = server.mariaDb()
                ? !coalesced.equals("CHAR") && !typeOf(column + " + 0", query).equals("DOUBLE")
                : coalesced.equals("ENUM") || coalesced.equals("SET");
        return listed ? "enum" : "char";
    }

    private String typeOf(String expression, SqlQuery query) throws SQLException {
        try (PreparedStatement statement =
                        prepare(query.within("SELECT " + expression + " FROM (", ") q WHERE 1 = 0"));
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
        } else if (MySqlTypes.isGeometry(name) || (column.type() == ColumnType.JSON && !server.mariaDb())) {
            throw new DataflowException("Reading cannot resume by the column '%s', being a %s. Order by another."
                    .formatted(column.name(), name));
        }
        return Optional.empty();
    }

    @Override
    public boolean comparesAsItSorts(TableColumn column) {
        return super.comparesAsItSorts(column) && !MySqlTypes.isGeometry(column.typeName());
    }

    /** The server sorts by only the first max_sort_length bytes of a value, but compares all. */
    @Override
    public ConnectionReset sortWhole(TableScan scan) throws SQLException {
        long longest = 0;
        long sum = 0;
        for (TableColumn column : scan.key()) {
            if (column.type() == ColumnType.TEXT
                    || column.type() == ColumnType.BINARY
                    || column.type() == ColumnType.JSON) {
                long length = column.size() <= LONGEST_UNMEASURED ? column.size() : measure(scan, column);
                longest = Math.max(longest, length);
                sum += length;
            }
        }
        return longest == 0
                ? ConnectionReset.NOTHING
                : set(Map.of(
                        "max_sort_length", atLeast("max_sort_length", SORTED_BYTES * longest),
                        "sort_buffer_size", atLeast("sort_buffer_size", KEYS_IN_BUFFER * SORTED_BYTES * sum)));
    }

    private static String atLeast(String variable, long bytes) {
        return "CAST(GREATEST(@@" + variable + ", " + bytes + ") AS UNSIGNED)";
    }

    private long measure(TableScan scan, TableColumn column) throws SQLException {
        String label = server.quote(scan.sortKey().label(column));
        SqlQuery longest = scan.rows(List.of()).within("SELECT MAX(CHAR_LENGTH(" + label + ")) FROM (", ") m");
        try (RowCursor cursor = run(longest, new RowCursor.Wanted(List.of(ColumnType.BIGINT), false))) {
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
            default -> MySqlTypes.named(name.replace(" unsigned", "").replace("integer", "int"), name);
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
            case UUID -> {
                String text = result.getString(column);
                yield text == null ? null : UUID.fromString(text);
            }
            case OTHER -> {
                String text = result.getString(column);
                // MySQL's driver makes a date of a year.
                boolean year = text != null
                        && result.getMetaData().getColumnTypeName(column).equals("YEAR");
                yield year ? String.format(Locale.ROOT, "%04d", result.getInt(column)) : text;
            }
            default -> super.get(result, column, type);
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
