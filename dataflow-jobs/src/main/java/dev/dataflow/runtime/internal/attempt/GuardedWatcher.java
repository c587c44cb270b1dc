package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.Checkpoint;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.runtime.AttemptWatcher;
import dev.dataflow.runtime.AttemptWatcher.Outcome;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Calls the {@link AttemptWatcher} for one attempt, so that a watcher that throws is logged and cannot fail the job. */
final class GuardedWatcher {
    private AttemptWatcher.Watch watch = new AttemptWatcher.Watch() {};

    private final Attempt attempt;

    /** Gathered rows may never be written, so a job that has some is counted only once it completes. */
    private volatile @Nullable Checkpoint withheld;

    GuardedWatcher(Supplier<AttemptWatcher> watcher, Attempt attempt) {
        this.attempt = attempt;
        Job job = attempt.gathers ? attempt.stored.uncounted() : attempt.stored.job();
        safely(() -> watch = watcher.get().begin(job));
    }

    void committed(Checkpoint checkpoint) {
        if (attempt.gathers) {
            withheld = checkpoint;
        } else {
            report(checkpoint);
        }
    }

    private void report(Checkpoint checkpoint) {
        safely(() -> watch.committed(checkpoint.counts()));
        RowCounts rows = checkpoint.rows();
        if (rows != null) {
            safely(() -> watch.committedRows(rows));
        }
    }

    void end(AttemptOutcome outcome) {
        if (attempt.gathers && outcome instanceof AttemptOutcome.Completed) {
            report(Objects.requireNonNullElseGet(withheld, attempt.stored::checkpoint));
        }
        safely(() ->
                watch.end(outcomeOf(outcome), outcome instanceof AttemptOutcome.Failed failed ? failed.error() : null));
    }

    private static Outcome outcomeOf(AttemptOutcome outcome) {
        if (outcome instanceof AttemptOutcome.Completed || outcome instanceof AttemptOutcome.Split) {
            return Outcome.COMPLETED;
        }
        if (outcome instanceof AttemptOutcome.Held) {
            return Outcome.HELD;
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
