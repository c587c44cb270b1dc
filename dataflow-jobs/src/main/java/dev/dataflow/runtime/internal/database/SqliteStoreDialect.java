package dev.dataflow.runtime.internal.database;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.sqlite.WriteLock;
import dev.dataflow.runtime.ResultRow;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig.TransactionMode;
import org.sqlite.SQLiteConnection;

/**
 * The job store on SQLite.
 *
 * <p>SQLite has one write lock and no queue for it, so a load that commits batch after batch would starve every other
 * writer. Here waiters try each millisecond, and a process that writes without a break leaves them gaps.
 */
final class SqliteStoreDialect implements StoreDialect {

    private static final long TURN_NANOS = Duration.ofMillis(250).toNanos();
    private static final long GAP_NANOS = Duration.ofMillis(3).toNanos();

    private volatile long turnBegan = System.nanoTime();
    private volatile long lastEnded = turnBegan;

    @Override
    public String name() {
        return "sqlite";
    }

    @Override
    public Map<String, String> changelogWords() {
        return Map.of("generatedKey", "INTEGER PRIMARY KEY AUTOINCREMENT");
    }

    @Override
    public String now() {
        return "CAST(round(unixepoch('subsec') * 1000) AS INTEGER)";
    }

    @Override
    public Refusal refusalOf(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        if (message.contains("UNIQUE constraint failed")) {
            return Refusal.DUPLICATE_KEY;
        }
        if (message.contains("no such table")) {
            return Refusal.MISSING_TABLE;
        }
        return message.contains("duplicate column name") ? Refusal.COLUMN_OR_INDEX_EXISTS : Refusal.OTHER;
    }

    @Override
    public boolean hasRowLocks() {
        return false;
    }

    @Override
    public boolean hasSchemas() {
        return false;
    }

    @Override
    public boolean batchesReturnKeys() {
        return false;
    }

    @Override
    public String indexHint(String index) {
        return "INDEXED BY " + index;
    }

    /** In any other journal mode, a job that reads this database would block its own commits. */
    @Override
    public void prepare(StoreSql sql) {
        try {
            WriteLock.await(sql.connection(), "PRAGMA journal_mode = WAL");
        } catch (SQLException e) {
            throw StoreFailures.of(e);
        }
    }

    @Override
    public ConnectionReset begin(StoreSql sql, @Nullable String owner, boolean lent) throws SQLException {
        leaveGap();
        SQLiteConnection connection = sql.connection().unwrap(SQLiteConnection.class);
        TransactionMode mode = connection.getConnectionConfig().getTransactionMode();

        // The driver follows each commit with a BEGIN, which must not wait for the lock again.
        connection.getConnectionConfig().setTransactionMode(TransactionMode.DEFERRED);
        ConnectionReset undo = () -> {
            connection.getConnectionConfig().setTransactionMode(mode);
            lastEnded = System.nanoTime();
        };

        try {
            sql.connection().setAutoCommit(false);
            WriteLock.await(sql.connection(), "DELETE FROM " + sql.names().of("mutex") + " WHERE 0");
            return undo;
        } catch (SQLException e) {
            undo.close();
            throw e;
        }
    }

    private void leaveGap() {
        long now = System.nanoTime();
        if (now - lastEnded > GAP_NANOS) {
            turnBegan = now;
        } else if (now - turnBegan > TURN_NANOS) {
            LockSupport.parkNanos(GAP_NANOS);
            turnBegan = System.nanoTime();
        }
    }

    @Override
    public ConnectionReset lockSchema(StoreSql sql) {
        String file = sql.list("SELECT file FROM pragma_database_list WHERE name = 'main'", ResultRow::text)
                .get(0);
        if (file.isEmpty()) {
            return ConnectionReset.NOTHING;
        }
        // Not the database file itself: closing that would drop SQLite's own locks on it.
        Path path = Path.of(file + "-schema.lock");
        try {
            FileChannel channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            channel.lock();
            return () -> IOUtils.closeQuietly(channel);
        } catch (IOException e) {
            throw new DataflowException("Cannot lock %s in order to update the job tables: %s".formatted(path, e), e);
        }
    }
}
