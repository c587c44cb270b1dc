package dev.dataflow.runtime.internal.worker;

import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.Counts;
import dev.dataflow.JobPolicy;
import dev.dataflow.Progress;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.job.internal.DurationText;
import dev.dataflow.runtime.internal.attempt.AttemptOutcome;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.AttemptStore;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.LogStore;
import dev.dataflow.runtime.internal.store.PartitionStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of a job whose attempt has ended: it ends, or is queued again if its last checkpoint allows.
 *
 * @param stored the running job, locked, as the store has it: a commit may have succeeded without the worker hearing so
 * @param progress the attempt's last; null if it ran elsewhere or built no dataflow
 */
public record OutcomePolicy(
        StoreSql sql, StoredJob stored, @Nullable Progress progress) {
    private static final int MAX_STALLS = 3;

    /** Returns the job as it is afterwards. */
    Job apply(AttemptOutcome outcome, JobPolicy policy) {
        if (outcome instanceof AttemptOutcome.Completed completed) {
            complete(completed);
        } else if (outcome instanceof AttemptOutcome.Cancelled || stored.cancelRequested()) {
            end(Job.Status.CANCELLED, null, "WARN", "Cancelled: " + counts() + ".");
        } else if (outcome instanceof AttemptOutcome.Split split) {
            new PartitionStore(sql).split(stored, split.partitions(), split.watermark(), split.notes());
            note(
                    "INFO",
                    "Split into %d partitions; 'job:list --parent-id %d' lists them."
                            .formatted(split.partitions().size(), stored.id()));
        } else if (outcome instanceof AttemptOutcome.Held held) {
            end(Job.Status.HELD, held.reason(), "WARN", "Held: " + held.reason());
        } else if (outcome instanceof AttemptOutcome.Failed failed) {
            retryOrFail(failed, policy);
        } else if (outcome instanceof AttemptOutcome.CutOff cutOff) {
            recover(cutOff.cause(), stored.stalls());
        } else {
            recover("Its worker was shut down.", Math.max(0, stored.stalls() - 1));
        }
        return new JobStore(sql).get(stored.id()).job();
    }

    private void complete(AttemptOutcome.Completed completed) {
        if (completed.watermark() != null) {
            completed.watermark().advance(sql);
        }
        completed.memory().store(sql);
        new AttemptStore(sql)
                .end(stored.id(), Job.Status.COMPLETED, null, completed.outputs(), completed.preview(), progress);
    }

    private void retryOrFail(AttemptOutcome.Failed failed, JobPolicy policy) {
        Optional<Duration> wait = policy.waitBeforeRetry(stored.retries()).filter(any -> failed.retryable());
        if (wait.isEmpty()) {
            fail(failed.error());
        } else if (stored.recovery() == Recovery.MANUAL) {
            fail(failed.error() + " " + whyNotRerun());
        } else {
            note("ERROR", failed.error());
            requeue(wait.get(), 0, stored.retries() + 1, failed.error());
            note("INFO", "It will be tried again in " + DurationText.spell(wait.get()) + ".");
        }
    }

    private void recover(String cause, int stalls) {
        if (stored.recovery() == Recovery.MANUAL) {
            fail(cause + " " + whyNotRerun());
        } else if (stalls >= MAX_STALLS) {
            fail("%s That makes %d attempts in a row with no progress. Find out what ends them, then use job:retry."
                    .formatted(cause, stalls));
        } else {
            requeue(null, stalls, stored.retries(), null);
            long read = stored.job().counts().read();
            boolean resumes = stored.recovery() == Recovery.RESUME;
            note("WARN", cause + (resumes ? " It will go on after item %d.".formatted(read) : " It will start again."));
        }
    }

    private String whyNotRerun() {
        if (stored.isSplit() || stored.hasStartedFinalAction()) {
            return "Its items are done, but its final action is not started again unasked. Look at what that has done, then use job:retry.";
        }
        return ("It is not run again unasked, because that might repeat something. Its last checkpoint has %s, and it"
                        + " may have written more. Look at the target, then use job:retry.")
                .formatted(counts());
    }

    private void requeue(@Nullable Duration wait, int stalls, int retries, @Nullable String error) {
        AttemptStore attempts = new AttemptStore(sql);
        if (stored.recovery() == Recovery.RESTART) {
            attempts.forgetProgress(stored.id());
        }
        attempts.requeue(stored.id(), wait, stalls, retries, error);
    }

    private void fail(String error) {
        end(Job.Status.FAILED, error, "ERROR", error);
    }

    private void end(Job.Status status, @Nullable String error, String level, String line) {
        new AttemptStore(sql).end(stored.id(), status, error, List.of(), List.of(), progress);
        note(level, line);
    }

    private void note(String level, String line) {
        new LogStore(sql).conclude(stored.lease(), level, line);
    }

    private String counts() {
        return describe(stored.job());
    }

    public static String describe(Job job) {
        Counts counts = job.counts();
        RowCounts rows = job.rows();
        String table = rows == null
                ? ""
                : " (" + rows.inserted() + " new, " + rows.updated() + " changed, " + rows.unchanged() + " unchanged, "
                        + rows.removed() + " removed)";
        return counts.read() + " read, " + counts.written() + " written" + table + ", " + counts.filtered()
                + " filtered, " + counts.rejected() + " rejected";
    }
}
