package dev.dataflow.test.internal;

import dev.dataflow.Checkpoint;
import dev.dataflow.DataflowException;
import dev.dataflow.Journal;
import dev.dataflow.Rejection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Keeps a test job's checkpoint and rejections in memory from one attempt to the next, and can crash the run at a commit. */
public final class CrashingJournal implements Journal {
    /** An error, so that no part takes it for a fault that it could handle. */
    public static final class SimulatedCrash extends Error {
        private static final long serialVersionUID = 1L;

        SimulatedCrash() {
            super("The test has crashed this run.");
        }
    }

    private final Checkpoint first;
    private final @Nullable DataSource shared;
    private final List<Rejection> rejections = new ArrayList<>();
    private Checkpoint last;
    private int commits;
    private @Nullable CrashPoint crashPoint;
    private boolean crashed;

    public CrashingJournal(Checkpoint first, @Nullable DataSource shared) {
        this.first = first;
        this.shared = shared;
        this.last = first;
    }

    public synchronized void crashAt(CrashPoint point) {
        crashPoint = point;
    }

    public synchronized boolean hasCrashed() {
        return crashed;
    }

    /** Gets ready for the next attempt, which goes on from the last checkpoint if that has a position. */
    public synchronized void recover() {
        crashPoint = null;
        crashed = false;
        if (last.position() == null) {
            last = first;
            rejections.clear();
        }
    }

    public synchronized Checkpoint last() {
        return last;
    }

    public synchronized List<Rejection> rejections() {
        return List.copyOf(rejections);
    }

    DataSource dataSource() {
        if (shared == null) {
            throw new DataflowException("This test job has no data source. Give it one with on(dataSource).");
        }
        return shared;
    }

    @Override
    public Checkpoint start() {
        return last();
    }

    @Override
    public boolean shares(DataSource dataSource) {
        return dataSource.equals(shared);
    }

    @Override
    public Transaction begin() {
        requireAlive();
        return new PendingCommit();
    }

    private synchronized void requireAlive() {
        if (crashed) {
            throw new SimulatedCrash();
        }
    }

    private void pass(CrashPoint point) {
        crashed |= point.equals(crashPoint);
        requireAlive();
    }

    private final class PendingCommit implements Transaction {
        private @Nullable Connection connection;
        private boolean autoCommit;
        private @Nullable Checkpoint checkpoint;
        private List<Rejection> rejected = List.of();

        @Override
        public Connection connection() throws SQLException {
            if (connection == null) {
                connection = dataSource().getConnection();
                autoCommit = connection.getAutoCommit();
                connection.setAutoCommit(false);
            }
            return connection;
        }

        @Override
        public void record(Checkpoint reached, List<Rejection> ofBatch) throws SQLException {
            requireAlive();
            // It stands for the job store's statements, which fail if a writer has swallowed an error that ended the
            // transaction.
            if (connection != null && connection.getMetaData().supportsSavepoints()) {
                connection.setSavepoint();
            }
            checkpoint = reached;
            rejected = ofBatch;
        }

        @Override
        public void commit() throws SQLException {
            synchronized (CrashingJournal.this) {
                pass(CrashPoint.before(++commits));
                if (connection != null) {
                    connection.commit();
                }
                last = Objects.requireNonNull(checkpoint);
                rejections.addAll(rejected);
                pass(CrashPoint.after(commits));
            }
        }

        @Override
        public void close() throws SQLException {
            if (connection != null) {
                try (Connection lent = connection) {
                    lent.rollback();
                    lent.setAutoCommit(autoCommit);
                }
            }
        }
    }
}
