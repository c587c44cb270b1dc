package dev.dataflow.jdbc.internal;

import java.sql.Connection;
import java.sql.SQLException;

/**
 * Writes a list of which the database may refuse some items, and finds those without writing one at a time.
 *
 * <p>A range is tried under a savepoint. If it fails, the item that the error names is cut out, or else the range is
 * halved. Every failure throws away the work before it, so once faults have been seen, shorter ranges are tried: the
 * search remembers from batch to batch how far apart they were. Two batches may share it at once.
 *
 * <p>An error that is not known to be about a row is judged by trial: it is the item's if it comes again for that item
 * while others can be written. Otherwise it fails the write.
 */
public final class RefusalSearch {
    /** About how many rows could be written in the time that one more attempt costs. */
    private static final int ROWS_PER_ATTEMPT = 100;

    public final JdbcDialect dialect;
    private double usualGap = -1;
    private long sinceFault;

    /** Whether an item has been written since the last one that was refused without such a trial. */
    private volatile boolean worked;

    /** A write of the items from one index up to another, which leaves no trace outside the transaction. */
    public interface Attempt {
        void write(int from, int to) throws Exception;

        /** Does, before a write, what its rollback should not undo, and says whether there was any such thing. */
        default boolean prepare(int from, int to) throws SQLException {
            return false;
        }

        /** Says whether the failure has taught it to leave out such items by itself, so that the same write is worth another try. */
        default boolean learn(Exception failure) throws SQLException {
            return false;
        }

        /** The index of the item that the failure of a write that began at {@code from} names, or -1. */
        default int culprit(Exception failure, int from) {
            return -1;
        }

        /** Whether a write of the range sends anything, so that its success says something. */
        default boolean holdsItems(int from, int to) {
            return true;
        }

        /** Whether all that could have raised this failure is seen to work when there is no item. */
        default boolean worksWithoutItems(Exception failure) throws SQLException {
            return false;
        }
    }

    /** Takes the items that were refused. */
    public interface Refusals {
        void refuse(int index, Exception failure) throws Exception;
    }

    public RefusalSearch(JdbcDialect dialect) {
        this.dialect = dialect;
    }

    public void write(Connection connection, int size, Attempt attempt, Refusals refusals) throws Exception {
        TrialWrites trials = new TrialWrites(connection, dialect, attempt);
        SuspectItems suspects = new SuspectItems();
        // A bad item lies before this index; if an error named it, it is the last one there.
        int suspectEnd = 0;
        Exception named = null;
        for (int from = 0; from < size; ) {
            if (named != null && from == suspectEnd - 1) {
                metFault();
                blame(from++, named, suspects, refusals);
                named = null;
                continue;
            }
            int to;
            if (from >= suspectEnd) {
                to = (int) Math.min(size, from + stride());
            } else {
                to = named != null ? suspectEnd - 1 : from + Math.max(1, (suspectEnd - from) / 2);
            }
            Exception failure = trials.write(from, to);
            if (failure == null) {
                if (attempt.holdsItems(from, to)) {
                    worked = true;
                    trials.confirm(suspects);
                    suspects.refuse(refusals);
                }
                passed(to - from);
                from = to;
                continue;
            }
            if (attempt.learn(failure)) {
                continue;
            }
            int culprit = to - from == 1 ? from : attempt.culprit(failure, from);
            named = culprit >= from && culprit < to ? failure : null;
            suspectEnd = named != null ? culprit + 1 : to;
        }
        if (suspects.count() > 0) {
            judgeLast(suspects, trials);
            suspects.refuse(refusals);
        }
        trials.end();
    }

    /** Throws unless the items are at fault, although no write after theirs has shown that the target works. */
    private void judgeLast(SuspectItems suspects, TrialWrites trials) throws Exception {
        if (trials.hasWritten()) {
            trials.writeAgainAfter(suspects);
            return;
        }
        boolean outlier = suspects.count() == 1 && worked;
        worked = false;
        trials.requireFailure(suspects);
        if (!outlier && (suspects.failedAlike() || !trials.worksWithoutItems(suspects.firstFailure()))) {
            throw suspects.firstFailure();
        }
    }

    /** For queries by key outside a transaction. Leaves out each key that the database refuses to compare: no row has it. */
    public void query(int from, int to, Attempt attempt) throws Exception {
        try {
            attempt.write(from, to);
        } catch (SQLException e) {
            if (!dialect.isIncomparable(e)) {
                throw e;
            }
            if (to - from > 1) {
                query(from, (from + to) / 2, attempt);
                query((from + to) / 2, to, attempt);
            }
        }
    }

    /** For a table that knows no rollback, where only a statement of one row fails without a trace. */
    public void writeSingly(int size, Attempt attempt, Refusals refusals) throws Exception {
        SuspectItems suspects = new SuspectItems();
        boolean anyWritten = false;
        for (int index = 0; index < size; index++) {
            Exception failure = TrialWrites.failureOf(dialect, attempt, index, index + 1);
            if (failure != null) {
                blame(index, failure, suspects, refusals);
            } else {
                anyWritten = true;
                suspects.refuse(refusals);
            }
        }
        if (suspects.count() > 0 && (!anyWritten || suspects.failedAlike())) {
            throw suspects.firstFailure();
        }
        suspects.refuse(refusals);
    }

    private void blame(int index, Exception failure, SuspectItems suspects, Refusals refusals) throws Exception {
        if (dialect.isRowFault(failure)) {
            refusals.refuse(index, failure);
        } else {
            suspects.add(index, failure);
        }
    }

    private synchronized void passed(int items) {
        sinceFault += items;
    }

    private synchronized void metFault() {
        usualGap = usualGap < 0 ? (double) sinceFault : (3 * usualGap + sinceFault) / 4;
        sinceFault = 0;
    }

    /** The length at which the work lost to faults equals the cost of the attempts. */
    private synchronized long stride() {
        if (usualGap < 0) {
            return Integer.MAX_VALUE;
        }
        double balanced = Math.sqrt(2 * ROWS_PER_ATTEMPT * Math.max(usualGap, (double) sinceFault));
        return Math.max(1, Math.max((long) balanced, sinceFault / 4));
    }
}
