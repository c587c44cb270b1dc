package dev.dataflow.runtime.internal.database;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.job.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A borrowed connection, which goes back as it came, with whatever was not committed rolled back. */
public final class BorrowedConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BorrowedConnection.class);

    private final StoreSql sql;
    private final Connection connection;
    private final boolean autoCommit;
    private final Runnable afterwards;
    private ConnectionReset undo = ConnectionReset.NOTHING;
    private boolean open;
    private boolean broken;

    BorrowedConnection(StoreSql sql, Runnable afterwards) throws SQLException {
        this.afterwards = afterwards;
        this.sql = sql;
        this.connection = sql.connection();
        this.autoCommit = connection.getAutoCommit();
    }

    public StoreSql sql() {
        return sql;
    }

    public Connection connection() {
        sql.open();
        return connection;
    }

    void begin(@Nullable String owner, boolean lent) throws SQLException {
        open = true;
        undo = sql.dialect().begin(sql, owner, lent);
    }

    void beginReading() {
        sql.dialect().beginReading(sql);
    }

    public void commit() throws SQLException {
        connection.commit();
        open = false;
        sql.committed();
    }

    /** Ends the transaction, if there is one, and leaves auto-commit on. */
    void end() throws SQLException {
        sql.openWith(null);
        try (ConnectionReset due = undo) {
            undo = ConnectionReset.NOTHING;
            if (open && !connection.getAutoCommit()) {
                connection.rollback();
            }
            open = false;
            connection.setAutoCommit(true);
        }
    }

    /** Whether closing found the connection lost. */
    public boolean wasBroken() {
        return broken;
    }

    /** Throws nothing: by now the work has either been committed or has failed with a better message. */
    @Override
    public void close() {
        try (connection) {
            end();
            connection.setAutoCommit(autoCommit);
        } catch (SQLException | StoreException e) {
            broken = true;
            LOG.debug("A connection to the job store was lost", e);
        } finally {
            afterwards.run();
        }
    }
}
