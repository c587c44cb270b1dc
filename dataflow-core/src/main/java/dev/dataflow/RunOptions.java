package dev.dataflow;

import java.util.function.BooleanSupplier;

/**
 * How to run a dataflow once. Start from {@link #defaults} or {@link #of}; each {@code with} method returns a changed copy.
 *
 * @param limit the most items to read
 * @param stop turns true when the run should stop
 */
public record RunOptions(Journal journal, JobContext job, long limit, boolean dryRun, BooleanSupplier stop) {
    /** A whole run, outside the job store. */
    public static RunOptions defaults() {
        return of(JobContext.standalone());
    }

    /** A whole run in this job's context. */
    public static RunOptions of(JobContext job) {
        return new RunOptions(Journal.inMemory(), job, Long.MAX_VALUE, false, () -> false);
    }

    public RunOptions withJournal(Journal other) {
        return new RunOptions(other, job, limit, dryRun, stop);
    }

    /** Reads at most this many items, those of earlier attempts included. The run is then a partial one. */
    public RunOptions withLimit(long items) {
        if (items < 1) {
            throw new UsageException("The limit %d would read nothing. Give 1 or more.".formatted(items));
        }
        return new RunOptions(journal, job, items, dryRun, stop);
    }

    /**
     * Reads and runs the steps, up to the first that has effects, and writes nothing; writers only {@link
     * WriterTraits#dryRun check} the items. Those that would have gone on count as filtered, and the first few are in {@link Result#preview}.
     */
    public RunOptions withDryRun() {
        return new RunOptions(journal, job, limit, true, stop);
    }

    /**
     * Stops the run soon after this turns true: it commits what is ready, aborts its writers, and returns a result that
     * is {@link Result#stopped}. To end a part that hangs, interrupt the job's thread as well; that rejects no item.
     */
    public RunOptions withStopSignal(BooleanSupplier requested) {
        return new RunOptions(journal, job, limit, dryRun, requested);
    }
}
