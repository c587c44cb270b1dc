package dev.dataflow.jdbc.internal;

import dev.dataflow.Batch;
import dev.dataflow.DataflowException;
import dev.dataflow.internal.OwnConnection;
import dev.dataflow.internal.Passwords;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * Borrows connections from a user's data source, for look-ups and for changes outside a batch. Each piece of work borrows
 * a connection and gives it back.
 */
public record DatabaseAccess(DataSource dataSource) {

    /** Something to do on a connection. */
    public interface Work<T> {
        T on(Connection connection, JdbcDialect dialect) throws SQLException;
    }

    /** Something to change on a connection. */
    public interface Change {
        void on(Connection connection) throws SQLException;
    }

    public Connection connect() {
        try {
            return OwnConnection.from(dataSource);
        } catch (SQLException e) {
            throw unreachable(e);
        }
    }

    /** The batch's transaction. */
    public Connection connect(Batch<?> batch) {
        try {
            return batch.connection(dataSource);
        } catch (SQLException e) {
            throw unreachable(e);
        }
    }

    private static DataflowException unreachable(SQLException failure) {
        // A pool says only that it timed out; its cause says why.
        Throwable telling = failure.getCause() instanceof SQLException cause ? cause : failure;
        String message = Passwords.hide(RejectionReasons.oneLine(telling));
        return new DataflowException(
                "Cannot connect to the database. Check that it is running, and its URL, user and password: " + message,
                failure);
    }

    /** Does work that changes nothing. It opens no transaction, which on SQLite could take the write lock. */
    public <T> T look(Work<T> work) throws SQLException {
        try (Connection connection = connect()) {
            T result = work.on(connection, JdbcDialect.of(connection));
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
            return result;
        }
    }

    /** Does work in a transaction of its own. */
    public void change(Change change) throws SQLException {
        try (Connection connection = connect();
                ConnectionReset end = begin(connection)) {
            JdbcDialect.of(connection).beginWriting(connection);
            change.on(connection);
            connection.commit();
        }
    }

    /** Begins a transaction. Closing the result rolls back what is not committed. */
    public static ConnectionReset begin(Connection connection) throws SQLException {
        boolean autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(false);
        return () -> {
            connection.rollback();
            connection.setAutoCommit(autoCommit);
        };
    }
}
