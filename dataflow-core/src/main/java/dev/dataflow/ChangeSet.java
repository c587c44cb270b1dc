package dev.dataflow;

import dev.dataflow.internal.parts.ConcatenatedReader;
import java.time.Instant;
import java.util.List;

/** The changes of one job to one table and its children, which are applied all together or not at all. */
public interface ChangeSet {
    enum State {
        /** The job is still reading, or was cut off. */
        GATHERING,
        /** A guard has tripped, and a person must decide. */
        HELD,
        /** A dry run has worked the changes out. */
        PREVIEWED,
        APPLIED,
        /** A newer job has made it obsolete. */
        CANCELLED
    }

    /** Finds the change sets of one writer's table. */
    @FunctionalInterface
    interface Finder {
        /** @param slot the job's {@link JobContext#slot}, which tells it from a job of another store */
        List<ChangeSet> of(long jobId, Instant slot);
    }

    String table();

    /** As it was when this was looked up. */
    State state();

    /**
     * Reads what was applied, or else what would be. It can resume.
     *
     * @throws UsageException if the job kept no history
     */
    Reader<RowChange> changes();

    /**
     * Lets the job's next attempt apply the changes that were shown.
     *
     * @throws UsageException unless it is held
     */
    void approve();

    /** Deletes all that is kept of it, its history included. The table stays as it is. */
    void discard();

    /**
     * The writer that reverses it; {@link #undo} makes a dataflow of it.
     *
     * @throws UsageException unless it was applied, and has a history
     */
    Writer<RowChange> reversal();

    /** Reads the changes of several, one after another. */
    static Reader<RowChange> changesOf(List<ChangeSet> sets) {
        return sets.size() == 1
                ? sets.get(0).changes()
                : new ConcatenatedReader<>(sets.stream().map(ChangeSet::changes).toList());
    }

    /** A dataflow that reverses these in one transaction, and rejects the rows that have changed since. It can itself be undone. */
    static Dataflow undo(List<ChangeSet> sets) {
        DataflowBuilder<RowChange> builder = DataflowBuilder.from(changesOf(sets));
        for (int i = sets.size() - 1; i >= 0; i--) {
            builder = builder.writer(sets.get(i).reversal());
        }
        return builder.build();
    }
}
