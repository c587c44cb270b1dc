package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.read.ReadSession;
import dev.dataflow.jdbc.internal.read.ResultCursor;
import dev.dataflow.jdbc.internal.read.RowCursor;
import dev.dataflow.jdbc.internal.read.SortKey;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Streams a query's rows from PostgreSQL: by COPY where it can, and else by a cursor, which the driver uses only inside a
 * transaction.
 */
final class PostgresReading extends ReadSession {
    private static final AtomicLong QUERIES = new AtomicLong();
    private static final Map<Object, String> SPECIALS = Map.ofEntries(
            Map.entry(LocalDate.MAX, "infinity"),
            Map.entry(LocalDate.MIN, "-infinity"),
            Map.entry(LocalDateTime.MAX, "infinity"),
            Map.entry(LocalDateTime.MIN, "-infinity"),
            Map.entry(OffsetDateTime.MAX.toInstant(), "infinity"),
            Map.entry(OffsetDateTime.MIN.toInstant(), "-infinity"),
            Map.entry(LocalTime.MAX, "24:00:00"));

    /** A read lasts as long as its writers take. The settings end with the transaction; older servers lack the last. */
    private static final String NO_TIMEOUTS = """
            SELECT set_config(name, '0', true)
            FROM unnest('{statement_timeout,idle_in_transaction_session_timeout,transaction_timeout}'::text[]) name
            WHERE current_setting(name, true) <> '0'""";

    private @Nullable PostgresMoney money;

    PostgresReading(Connection connection, JdbcDialect dialect) {
        super(connection, dialect);
    }

    @Override
    public RowCursor run(SqlQuery query, RowCursor.Wanted wanted) throws SQLException {
        // A query may call a function that writes, which auto-commit would have kept.
        ConnectionReset finish = connection.getAutoCommit() ? connection::commit : ConnectionReset.NOTHING;
        ConnectionReset end = DatabaseAccess.begin(connection);
        try {
            Statements.execute(connection, NO_TIMEOUTS);
            String sql = query.sql();
            if (suitsCopy(sql)) {
                // Not PreparedStatement.getMetaData: it names a server statement, which a transaction pooler loses.
                try (Statement statement = connection.createStatement();
                        ResultSet none = statement.executeQuery("SELECT * FROM (" + sql + "\n) q LIMIT 0")) {
                    ResultSetMetaData result = none.getMetaData();
                    ColumnType[] types = wanted.typesOf(result, this);
                    if (Arrays.stream(types).allMatch(PostgresBinary::decodes)) {
                        boolean[] jsonb = new boolean[types.length];
                        for (int i = 0; i < types.length; i++) {
                            jsonb[i] = types[i] == ColumnType.JSON
                                    && result.getColumnTypeName(i + 1).equals("jsonb");
                        }
                        return new CopyCursor(
                                connection.unwrap(PGConnection.class),
                                sql,
                                RowCursor.names(result),
                                new CopiedRow.Form(types, jsonb, wanted.columns()),
                                finish,
                                end);
                    }
                }
            }
        } catch (SQLException | RuntimeException e) {
            try (end) {
                throw e;
            }
        }
        // A statement that the driver has seen before is fetched in binary, and its arrays lose their bounds.
        SqlQuery unseen = query.within("", "-- " + QUERIES.incrementAndGet());
        return ResultCursor.open(this, () -> fetching(prepare(unseen), ResultCursor.FIRST_FETCH), wanted, end);
    }

    /** COPY takes no parameters and no JDBC escapes. */
    private boolean suitsCopy(String sql) throws SQLException {
        return sql.matches("(?is)(select|with)\\b[^?;]*")
                && !sql.matches("(?is)with\\b.*\\b(insert|update|delete|merge)\\b.*")
                && connection.nativeSQL(sql).equals(sql);
    }

    @Override
    public boolean comparesAsItSorts(TableColumn column) {
        return true;
    }

    @Override
    public Optional<SortKey.StandIn> standIn(TableColumn column) {
        // Money can be compared with its own spelling, but not with a number.
        return column.type() == ColumnType.MONEY
                ? Optional.of(new SortKey.StandIn("CAST(%s AS text)".formatted(column.sql()), ColumnType.TEXT))
                : Optional.empty();
    }

    @Override
    public ColumnType typeOf(ResultSetMetaData result, int column) throws SQLException {
        return switch (result.getColumnType(column)) {
            case Types.ARRAY -> ColumnType.ARRAY;
            case Types.STRUCT -> ColumnType.OTHER;
            case Types.VARCHAR -> ColumnType.TEXT;
            default -> PostgresColumns.type(result.getColumnTypeName(column));
        };
    }

    @Override
    public @Nullable Object get(ResultSet result, int column, ColumnType type) throws SQLException {
        if (type == ColumnType.MONEY) {
            String text = result.getString(column);
            money = money == null ? PostgresMoney.of(connection) : money;
            return text == null ? null : money.read(text);
        } else if (type == ColumnType.DECIMAL) {
            Object number = result.getObject(column);
            return number instanceof Double special ? special.toString() : number;
        }
        Object value = super.get(result, column, type);
        return value instanceof Temporal && SPECIALS.containsKey(value) ? SPECIALS.get(value) : value;
    }
}
