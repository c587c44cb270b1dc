package dev.dataflow.jdbc.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.TransientException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The writes of one {@link RefusalSearch}, each of which stays or is undone whole. */
final class TrialWrites {
    private final JdbcDialect dialect;
    private final RefusalSearch.Attempt attempt;
    private final Savepoints savepoints;
    private final List<Range> written = new ArrayList<>();

    private record Range(int from, int to) {}

    TrialWrites(Connection connection, JdbcDialect dialect, RefusalSearch.Attempt attempt) {
        this.dialect = dialect;
        this.attempt = attempt;
        this.savepoints = new Savepoints(connection, dialect);
    }

    /** Writes a range, and gives its failure if that may be an item's fault. Any other is thrown. */
    static @Nullable Exception failureOf(JdbcDialect dialect, RefusalSearch.Attempt attempt, int from, int to)
            throws Exception {
        try {
            attempt.write(from, to);
            return null;
        } catch (Exception failure) {
            if (!dialect.isRowFault(failure) && !isInDoubt(dialect, failure)) {
                throw failure;
            }
            return failure;
        }
    }

    private static boolean isInDoubt(JdbcDialect dialect, Exception failure) {
        return !(failure instanceof DataflowException
                        || failure instanceof TransientException
                        || Thread.currentThread().isInterrupted())
                && RejectionReasons.sqlCause(failure)
                        .filter(sql -> !dialect.isTargetFault(sql))
                        .isPresent();
    }

    /** As {@link #failureOf}, and a write that failed is undone. */
    @Nullable
    Exception write(int from, int to) throws Exception {
        if (attempt.prepare(from, to)) {
            savepoints.keep();
        }
        savepoints.mark();
        Exception failure = failureOf(dialect, attempt, from, to);
        if (failure != null) {
            undo(failure);
        } else {
            savepoints.keep();
            if (attempt.holdsItems(from, to)) {
                written.add(new Range(from, to));
            }
        }
        return failure;
    }

    private void undo(Exception failure) throws Exception {
        try {
            savepoints.undo();
        } catch (SQLException e) {
            // The failure has ended the transaction, and says more than a missing savepoint does.
            failure.addSuppressed(e);
            throw failure;
        }
    }

    boolean hasWritten() {
        return !written.isEmpty();
    }

    /** After a write that passed, throws unless the suspects still fail: the fault was then the target's, and has passed. */
    void confirm(SuspectItems suspects) throws Exception {
        // A later item may have made one harmless, by taking its key.
        if (anyPasses(suspects)) {
            writeAgainAfter(suspects);
        }
    }

    void requireFailure(SuspectItems suspects) throws Exception {
        if (anyPasses(suspects)) {
            throw suspects.firstFailure();
        }
    }

    private boolean anyPasses(SuspectItems suspects) throws Exception {
        for (int index : suspects.indexes()) {
            savepoints.mark();
            Exception failure = failureOf(dialect, attempt, index, index + 1);
            savepoints.undo();
            if (failure == null) {
                return true;
            }
        }
        return false;
    }

    /** Starts over with the suspects first, and throws unless they fail and the rest passes as before. With a full disk they would not. */
    void writeAgainAfter(SuspectItems suspects) throws Exception {
        savepoints.undoAll();
        requireFailure(suspects);
        List<Range> again = List.copyOf(written);
        written.clear();
        for (Range range : again) {
            if (write(range.from(), range.to()) != null) {
                throw suspects.firstFailure();
            }
        }
    }

    boolean worksWithoutItems(Exception failure) throws Exception {
        savepoints.mark();
        boolean works;
        try {
            works = attempt.worksWithoutItems(failure);
        } catch (SQLException e) {
            works = false;
        }
        undo(failure);
        return works;
    }

    void end() throws SQLException {
        savepoints.release();
    }
}
