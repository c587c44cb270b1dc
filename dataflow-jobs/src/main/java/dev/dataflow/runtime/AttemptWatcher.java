package dev.dataflow.runtime;

import dev.dataflow.Counts;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import org.jspecify.annotations.Nullable;

/** A bean that measures attempts. It begins and ends on the attempt's own thread, so it may open a scope there. */
public interface AttemptWatcher {
    AttemptWatcher NONE = job -> new Watch() {};

    Watch begin(Job job);

    enum Outcome {
        COMPLETED,
        FAILED,
        CANCELLED,
        /** By a shutdown, or the loss of the store or of the lease. */
        INTERRUPTED,
        HELD
    }

    interface Watch {
        /** Called from one thread at a time, with the job's counts over all its attempts. A job that applies its rows all at once calls it when it completes. */
        default void committed(Counts counts) {}

        /** Follows {@link #committed} once the job has written a table. */
        default void committedRows(RowCounts rows) {}

        /** @param error without secrets; null unless it failed */
        default void end(Outcome outcome, @Nullable String error) {}
    }
}
