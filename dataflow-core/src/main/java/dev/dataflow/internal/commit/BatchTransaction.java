package dev.dataflow.internal.commit;

import dev.dataflow.Checkpoint;
import dev.dataflow.Journal;
import dev.dataflow.Rejection;
import dev.dataflow.RowCounts;
import dev.dataflow.internal.HeldConnections;
import dev.dataflow.internal.OwnConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The transactions of one batch: the journal's, and one on each other data source that a writer asks for. */
final class BatchTransaction implements AutoCloseable {
    private final Journal journal;
    private final IdentityHashMap<DataSource, Lent> others = new IdentityHashMap<>();
    private Journal.@Nullable Transaction own;
    private final Deque<Runnable> undoActions = new ArrayDeque<>();
    private boolean committed;

    /** What the writers have counted, less what was rolled back. */
    @Nullable
    RowCounts rows;

    /** Whether it is that of the {@link LastBatch}. */
    boolean last;

    private record Lent(Connection connection, boolean autoCommit) {}

    BatchTransaction(Journal journal) {
        this.journal = journal;
    }

    Connection connection(DataSource dataSource) throws SQLException {
        if (journal.shares(dataSource)) {
            return own().connection();
        }
        Lent lent = others.get(dataSource);
        if (lent == null) {
            HeldConnections.requireSpare(dataSource);
            Connection connection = OwnConnection.from(dataSource);
            try {
                lent = new Lent(connection, connection.getAutoCommit());
                connection.setAutoCommit(false);
            } catch (SQLException e) {
                try (connection) {
                    throw e;
                }
            }
            others.put(dataSource, lent);
        }
        return lent.connection;
    }

    /** Whether a writer has put anything into a transaction, which a rollback would undo. */
    boolean isUsed() {
        return own != null || !others.isEmpty();
    }

    private Journal.Transaction own() throws SQLException {
        if (own == null) {
            own = journal.begin();
        }
        return own;
    }

    /** Marks the place to which {@link #end} may roll back. */
    Savepoint mark(DataSource dataSource) throws SQLException {
        undoActions.clear();
        RowCounts before = rows;
        onRollback(() -> rows = before);
        return connection(dataSource).setSavepoint();
    }

    void onRollback(Runnable action) {
        undoActions.push(action);
    }

    void end(DataSource dataSource, Savepoint mark, boolean undo) throws SQLException {
        Connection connection = connection(dataSource);
        if (undo) {
            connection.rollback(mark);
            undoActions.forEach(Runnable::run);
        }
        try {
            connection.releaseSavepoint(mark);
        } catch (SQLException e) {
            // Some databases cannot release one, and some forget it in a rollback. A real fault comes again at the
            // commit.
        }
    }

    void commit(Checkpoint checkpoint, List<Rejection> rejections, @Nullable Supplier<List<Journal.KeyedItem>> keys)
            throws SQLException {
        for (Lent lent : others.values()) {
            requireAlive(lent.connection);
        }
        // The fence comes first, so that a worker that has lost its job commits nowhere. The journal commits last, so
        // that a crash in between repeats a batch instead of losing one.
        if (last) {
            own().recordLast(checkpoint);
        } else {
            own().record(checkpoint, rejections);
        }
        if (keys != null) {
            own().recordKeys(keys);
        }
        for (Lent lent : others.values()) {
            lent.connection.commit();
        }
        own().commit();
        committed = true;
    }

    /** Throws if the server has ended a transaction that a writer has used. */
    void requireAlive() throws SQLException {
        for (Lent lent : others.values()) {
            requireAlive(lent.connection);
        }
        if (own != null) {
            requireAlive(own.connection());
        }
    }

    /** After an error that a writer swallowed, PostgreSQL answers COMMIT with a rollback, and its driver says nothing. */
    private static void requireAlive(Connection connection) throws SQLException {
        if (connection.getMetaData().supportsSavepoints()) {
            connection.setSavepoint();
        }
    }

    @Override
    public void close() throws SQLException {
        SQLException failure = null;
        for (Lent lent : others.values()) {
            try (Connection connection = lent.connection) {
                if (!committed) {
                    connection.rollback();
                }
                connection.setAutoCommit(lent.autoCommit);
            } catch (SQLException e) {
                failure = e;
            }
        }
        if (own != null) {
            own.close();
        }
        if (failure != null && !committed) {
            throw failure;
        }
    }
}
