package dev.dataflow.jdbc.internal;

import dev.dataflow.DataflowException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Finds out whether a data source has another session to lend while a batch is being written. Some lend the same to everybody. */
public final class SpareConnection {
    private final DatabaseAccess database;
    private final JdbcDialect dialect;
    private volatile @Nullable Object firstSession;
    private volatile boolean exists;

    public SpareConnection(DatabaseAccess database, JdbcDialect dialect) {
        this.database = database;
        this.dialect = dialect;
    }

    /** Takes note of the connection of a batch that is written in its turn. */
    public void noteUsed(Connection connection) throws SQLException {
        if (firstSession == null) {
            firstSession = dialect.sessionOf(connection);
        }
    }

    public boolean exists() throws SQLException {
        Object first = firstSession;
        // The dialect stands for a session that it cannot tell from others.
        if (!exists && first != null && !first.equals(dialect)) {
            try (Connection other = database.connect()) {
                exists = !dialect.sessionOf(other).equals(first) && dialect.updatesLatestRows(other);
            }
        }
        return exists;
    }

    /** Reads on it, if there is one, what a batch would otherwise read in its turn. */
    public void readAhead(DatabaseAccess.Change reading) {
        try {
            if (exists()) {
                try (Connection other = database.connect();
                        ConnectionReset end = DatabaseAccess.begin(other)) {
                    reading.on(other);
                }
            }
        } catch (SQLException | DataflowException e) {
            // The batch then reads for itself, and reports a fault that lasts. A full pool is not waited for again.
            firstSession = dialect;
            exists = false;
        }
    }
}
