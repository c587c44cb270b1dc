package dev.dataflow.jdbc.internal.sqlite;

import dev.dataflow.jdbc.internal.ConnectionReset;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.time.Duration;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;

/** SQLite's one write lock, for which it keeps no queue. */
public final class WriteLock {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private WriteLock() {}

    /** Runs a statement that needs the lock, and tries each millisecond, so as to find the gaps between another connection's batches. */
    public static void await(Connection connection, String write) throws SQLException {
        SQLiteConnection sqlite = connection.unwrap(SQLiteConnection.class);
        int busyTimeout = sqlite.getBusyTimeout();
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        sqlite.setBusyTimeout(1);
        try (ConnectionReset restore = () -> sqlite.setBusyTimeout(busyTimeout)) {
            while (!tryToRun(connection, write)) {
                if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                    throw new SQLTransientException("Another connection has not let go of SQLite's write lock");
                }
            }
        }
    }

    private static boolean tryToRun(Connection connection, String write) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(write);
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code) {
                throw e;
            }
            return false;
        }
    }
}
