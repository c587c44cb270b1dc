package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.Checkpoint;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.runtime.AttemptWatcher;
import dev.dataflow.runtime.AttemptWatcher.Outcome;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Calls the {@link AttemptWatcher} for one attempt, so that a watcher that throws is logged and cannot fail the job. */
final class GuardedWatcher {
    private AttemptWatcher.Watch watch = new AttemptWatcher.Watch() {};

    GuardedWatcher(Supplier<AttemptWatcher> watcher, Job job) {
        safely(() -> watch = watcher.get().begin(job));
    }

    void committed(Checkpoint checkpoint) {
        safely(() -> watch.committed(checkpoint.counts()));
        RowCounts rows = checkpoint.rows();
        if (rows != null) {
            safely(() -> watch.committedRows(rows));
        }
    }

    void end(AttemptOutcome outcome) {
        safely(() ->
                watch.end(outcomeOf(outcome), outcome instanceof AttemptOutcome.Failed failed ? failed.error() : null));
    }

    private static Outcome outcomeOf(AttemptOutcome outcome) {
        if (outcome instanceof AttemptOutcome.Completed || outcome instanceof AttemptOutcome.Split) {
            return Outcome.COMPLETED;
        }
        if (outcome instanceof AttemptOutcome.Failed) {
            return Outcome.FAILED;
        }
        return outcome instanceof AttemptOutcome.Cancelled ? Outcome.CANCELLED : Outcome.INTERRUPTED;
    }

    private static void safely(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException | Error e) {
            LoggerFactory.getLogger(GuardedWatcher.class).warn("Measuring a job failed", e);
        }
    }
}
