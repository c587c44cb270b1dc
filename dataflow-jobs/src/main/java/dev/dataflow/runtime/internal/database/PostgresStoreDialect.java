package dev.dataflow.runtime.internal.database;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.runtime.ResultRow;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/** The job store on PostgreSQL. Apart from {@code LISTEN}, nothing here outlives its transaction, so a pooler may hand the session on. */
final class PostgresStoreDialect implements StoreDialect {
    private static final String READ_COMMITTED = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED";

    // A queue's statistics are always stale. Every statement of the store has an index that gives its rows in order,
    // and this keeps the planner on it. The costs of disabled plans would set off the compiler.
    private static final String USE_INDEXES = """
            set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
            set_config('enable_sort', 'off', true), set_config('enable_hashjoin', 'off', true),
            set_config('enable_mergejoin', 'off', true), set_config('jit', 'off', true)""";
    private static final String NAME_OWNER = "set_config('application_name', ?, true)";
    // What is sent together is one transaction even with auto-commit on, so the settings last just as long.
    private static final StoreSql.Opening READING = new StoreSql.Opening(List.of("SELECT " + USE_INDEXES), List.of());

    @Override
    public String name() {
        return "postgresql";
    }

    @Override
    public String now() {
        return "CAST(floor(date_part('epoch', statement_timestamp()) * 1000) AS BIGINT)";
    }

    @Override
    public Refusal refusalOf(SQLException failure) {
        return switch (String.valueOf(failure.getSQLState())) {
            case "23505" -> Refusal.DUPLICATE_KEY;
            case "42P01" -> Refusal.MISSING_TABLE;
            case "42701" -> Refusal.COLUMN_OR_INDEX_EXISTS;
            default -> Refusal.OTHER;
        };
    }

    @Override
    public ConnectionReset begin(StoreSql sql, @Nullable String owner, boolean lent) throws SQLException {
        sql.connection().setAutoCommit(false);
        String settings = owner == null ? USE_INDEXES : lent ? NAME_OWNER : NAME_OWNER + ", " + USE_INDEXES;
        sql.openWith(new StoreSql.Opening(
                List.of(READ_COMMITTED, "SELECT " + settings), owner == null ? List.of() : List.of(owner)));
        return ConnectionReset.NOTHING;
    }

    @Override
    public void beginReading(StoreSql sql) {
        sql.openWith(READING);
    }

    @Override
    public void endSessionOf(StoreSql sql, String owner) {
        String query = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = ?";
        sql.list(query, ResultRow::flag, owner);
    }

    @Override
    public ConnectionReset lockSchema(StoreSql sql) throws SQLException {
        sql.connection().setAutoCommit(false);
        // A role's timeouts would end the wait for another process, or the lock itself while Liquibase runs.
        sql.execute(
                "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0");
        sql.execute("SELECT pg_advisory_xact_lock(%d, %d)"
                .formatted("dataflow".hashCode(), channel(sql).hashCode()));
        return sql.connection()::rollback;
    }

    @Override
    public ConnectionReset rememberSettings(StoreSql sql) {
        String path = sql.list("SHOW search_path", ResultRow::text).get(0);
        return () -> sql.list("SELECT set_config('search_path', ?, false)", ResultRow::text, path);
    }

    @Override
    public void announceJobs(StoreSql sql) {
        sql.execute("NOTIFY " + channel(sql));
    }

    @Override
    public Optional<Announcements> listen(StoreSql sql) throws SQLException {
        return Optional.of(new Listener(sql));
    }

    private static String channel(StoreSql sql) {
        return "dataflow_"
                + Integer.toHexString(
                        sql.names().of("job").toLowerCase(Locale.ROOT).hashCode());
    }

    @Override
    public void insertAll(StoreSql sql, String insert, List<Object[]> rows) {
        Object[] columns = new Object[rows.get(0).length];
        Arrays.setAll(
                columns,
                column -> rows.get(0)[column] instanceof Long
                        ? array(rows, row -> (Long) row[column])
                        : rows.stream().map(row -> (String) row[column]).toArray(String[]::new));
        sql.update(insert + " SELECT * FROM unnest(?" + ", ?".repeat(columns.length - 1) + ")", columns);
    }

    /** As an array, so that neither the driver nor the server parses a new statement each time. */
    @Override
    public void updateByIds(StoreSql sql, String change, List<Long> ids, @Nullable Object... values) {
        @Nullable Object[] all = Arrays.copyOf(values, values.length + 1);
        all[values.length] = array(ids, Long::longValue);
        sql.update(change + " WHERE id = ANY (?)", all);
    }

    private static <T> long[] array(List<T> items, ToLongFunction<T> value) {
        return items.stream().mapToLong(value).toArray();
    }

    /** A class of its own, so that the dialect loads without the driver. */
    private static final class Listener implements Announcements {
        private final StoreSql sql;
        private final PGConnection connection;

        Listener(StoreSql sql) throws SQLException {
            this.sql = sql;
            this.connection = sql.connection().unwrap(PGConnection.class);
            sql.execute("LISTEN " + channel(sql));
        }

        @Override
        public boolean await(Duration longest) throws SQLException {
            PGNotification[] news = connection.getNotifications((int) Math.max(1, longest.toMillis()));
            return news != null && news.length > 0;
        }

        @Override
        public void stop() {
            sql.execute("UNLISTEN " + channel(sql));
        }
    }
}
