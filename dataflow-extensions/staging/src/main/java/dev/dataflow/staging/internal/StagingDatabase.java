package dev.dataflow.staging.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.value.Values;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;
import org.sqlite.SQLiteOpenMode;

/** A temporary SQLite database that runs a user's SQL, and explains its failures. */
final class StagingDatabase implements AutoCloseable {
    private static final int CACHE_KIB = 32 * 1024;
    private static final int STEPS_BETWEEN_STOP_CHECKS = 1_000_000;

    final Connection connection;
    private final BooleanSupplier stopping;

    /** @param undoable whether it must be able to roll back, for which it keeps a journal */
    StagingDatabase(BooleanSupplier stopping, boolean undoable) throws SQLException {
        this.stopping = stopping;
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(undoable ? SQLiteConfig.JournalMode.DELETE : SQLiteConfig.JournalMode.OFF);
        config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        config.setTempStore(SQLiteConfig.TempStore.FILE);
        config.setCacheSize(-CACHE_KIB);
        config.setGetGeneratedKeys(false);
        // The driver already lets one thread in at a time.
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        // Renaming a table must leave the views on it as they are.
        config.setLegacyAlterTable(true);
        // With no name, SQLite makes a private file and unlinks it at once, so that not even kill -9 leaves it behind.
        connection = config.createConnection("jdbc:sqlite:");
        // SQL may come from a job's options, and must not reach other files through ATTACH or VACUUM INTO.
        connection.unwrap(SQLiteConnection.class).setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
        ProgressHandler.setHandler(connection, STEPS_BETWEEN_STOP_CHECKS, new ProgressHandler() {
            @Override
            protected int progress() {
                return isStopping() ? 1 : 0;
            }
        });
        connection.setAutoCommit(false);
    }

    private boolean isStopping() {
        return stopping.getAsBoolean() || Thread.currentThread().isInterrupted();
    }

    void checkStop() throws InterruptedException {
        if (isStopping()) {
            throw new InterruptedException("Staging was stopped.");
        }
    }

    /** For statements of staging's own. */
    void update(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }

    /** The first value of the query's first column that passes the test. */
    Optional<String> find(String query, Predicate<String> test) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            ResultSet rows = statement.executeQuery(query);
            while (rows.next()) {
                String text = rows.getString(1);
                if (text != null && test.test(text)) {
                    return Optional.of(text);
                }
            }
            return Optional.empty();
        }
    }

    void execute(String sql) throws InterruptedException {
        execute(SqlScript.of(sql, List.of()));
    }

    void execute(SqlScript script) throws InterruptedException {
        try {
            if (script.parameters().isEmpty()) {
                update(script.whole());
            } else {
                try (PreparedStatement last = prepare(script)) {
                    last.execute();
                }
            }
        } catch (SQLException e) {
            throw failure(script, e);
        }
    }

    ResultRows query(SqlScript script, StagingCatalog catalog, RunContext context) throws InterruptedException {
        try {
            return new ResultRows(prepare(script), catalog, context);
        } catch (SQLException e) {
            throw failure(script, e);
        }
    }

    private PreparedStatement prepare(SqlScript script) throws SQLException {
        update(script.leading());
        PreparedStatement last = connection.prepareStatement(script.last());
        int wanted = last.getParameterMetaData().getParameterCount();
        if (wanted != script.parameters().size()) {
            throw new SQLException("it has %d parameters, but %d were given"
                    .formatted(wanted, script.parameters().size()));
        }
        for (int i = 0; i < wanted; i++) {
            Object value = script.parameters().get(i);
            last.setObject(i + 1, value == null ? null : new StagedType("?").store(value));
        }
        return last;
    }

    /** The names of the functions that take several rows. */
    Set<String> aggregates() throws SQLException {
        String sql = "SELECT group_concat(DISTINCT name) FROM pragma_function_list WHERE type <> 's'";
        return Set.of(find(sql, any -> true).orElseThrow().split(","));
    }

    DataflowException failure(SqlScript script, SQLException cause) throws InterruptedException {
        return explain("The SQL %s failed".formatted(Values.quote(script.whole())), cause);
    }

    DataflowException failure(String table, SQLException cause) throws InterruptedException {
        return explain("The table '%s' could not be staged".formatted(table), cause);
    }

    private DataflowException explain(String what, SQLException cause) throws InterruptedException {
        checkStop();
        String reason = String.valueOf(cause.getMessage()).replaceFirst("(?s)^\\[SQLITE_\\w+] [^(]*\\((.*)\\)$", "$1");
        return new DataflowException("%s: %s.%s".formatted(what, reason, mend(reason)), cause);
    }

    private String mend(String reason) {
        if (reason.contains("too many columns")) {
            return " SQLite holds 2,000. Stage a record of those that are needed.";
        }
        if (reason.startsWith("duplicate column")) {
            return " SQLite does not tell names apart by their case. Rename one.";
        }
        return reason.startsWith("no such") ? " The staged tables are: " + tables() + "." : "";
    }

    private String tables() {
        String sql = """
                SELECT group_concat(name || ' (' || (SELECT group_concat(name, ', ') FROM pragma_table_info(t.name))
                        || ')', '; ')
                FROM sqlite_schema t WHERE type = 'table'""";
        try {
            return find(sql, any -> true).orElse("none");
        } catch (SQLException e) {
            return "unknown";
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
