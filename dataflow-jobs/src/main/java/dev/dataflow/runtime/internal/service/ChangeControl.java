package dev.dataflow.runtime.internal.service;

import dev.dataflow.ChangeSet;
import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.Reader;
import dev.dataflow.RowChange;
import dev.dataflow.UsageException;
import dev.dataflow.job.Job;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.internal.attempt.JobChangeSets;
import dev.dataflow.runtime.internal.attempt.JobWatermark;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.AttemptStore;
import dev.dataflow.runtime.internal.store.JobHistory;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.LogStore;
import dev.dataflow.runtime.internal.store.NewJob;
import dev.dataflow.runtime.internal.store.StoredJob;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a person does with a job's changes: looks at them, approves them, or undoes them. */
final class ChangeControl {
    private final WorkerContext context;
    private final JobChangeSets sets;
    private final StoredJob stored;
    private final Job job;

    ChangeControl(WorkerContext context, long id) {
        this.context = context;
        this.sets = JobChangeSets.of(context, id);
        this.stored = sets.stored();
        this.job = stored.job();
    }

    RegisteredType type() {
        return context.types().get(stored.typeName());
    }

    /** Gives readers of the same changes. */
    Supplier<Reader<RowChange>> changes() {
        List<ChangeSet> all = sets.all();
        if (all.isEmpty()) {
            throw refusal("has no changes to show, since it " + whyNone());
        }
        return () -> ChangeSet.changesOf(all);
    }

    private String whyNone() {
        if (!job.status().hasEnded()) {
            return "is " + JobControl.inWords(job);
        }
        if (!stored.hasChangeSets()) {
            return "kept no history of a table. A sync keeps one, and so does any load with the option 'history' (in Java, keepingHistory)";
        }
        return job.status() == Job.Status.FAILED || job.status() == Job.Status.CANCELLED
                ? "did not complete, and left its tables as they were"
                : "no longer has them: they have expired, or their table is gone";
    }

    /** Approves the change sets, and gives what queues the job again. The sets may be in the same database, so they go first. */
    Function<StoreSql, Long> approve() {
        if (job.status() != Job.Status.HELD) {
            throw refusal("is %s. Only a held job can be approved".formatted(JobControl.inWords(job))
                    + (job.status() == Job.Status.CANCELLED && job.error() != null
                            ? ". " + job.error().replaceFirst("\\.$", "")
                            : ""));
        }
        if (stored.recovery() == Recovery.MANUAL) {
            throw refusal(
                    "would have to read its source again, since it also writes elsewhere, and that would repeat its effects. Cancel it, and run it with wider guards");
        }
        if (context.database().read(sql -> JobWatermark.hasMovedSince(stored, sql))) {
            throw refusal(
                    "has rows that may be out of date, since the watermark has moved while it was held. Cancel it");
        }
        List<ChangeSet> all = sets.all();
        if (all.stream().anyMatch(set -> set.state() == ChangeSet.State.CANCELLED)) {
            sets.cancelHeld("A newer job has rows for the same table, so this job's were discarded.");
            throw refusal("has been cancelled, since a newer job has rows for the same table");
        }
        if (all.isEmpty()) {
            throw refusal(
                    "has lost its changes: they wait %d days, and need their table. Cancel it, and run its source again"
                            .formatted(JobHistory.HELD_FOR.toDays()));
        }
        all.stream().filter(set -> set.state() == ChangeSet.State.HELD).forEach(ChangeSet::approve);
        return this::requeue;
    }

    private long requeue(StoreSql sql) {
        if (!sets.isStill(sql, Job.Status.HELD)) {
            throw refusal("was approved or cancelled by someone else just now. See job:show");
        }
        AttemptStore attempts = new AttemptStore(sql);
        if (stored.recovery() == Recovery.RESTART) {
            attempts.forgetProgress(job.id());
        }
        attempts.requeue(job.id(), Duration.ZERO, 0, 0, null);
        new LogStore(sql).conclude(stored.lease(), "INFO", "Approved.");
        return job.id();
    }

    /** Refuses a job that cannot be undone, and gives what stores the undo. */
    Function<StoreSql, Long> undo(boolean dryRun) {
        if (job.status() == Job.Status.HELD) {
            throw refusal("is held, and has written nothing. job:cancel discards it");
        }
        if (!job.status().hasEnded()) {
            throw refusal("has not ended. Wait for it, or cancel it");
        }
        if (job.dryRun()) {
            throw refusal("was a dry run, which wrote nothing");
        }
        List<ChangeSet> applied = sets.applied();
        if (applied.isEmpty()) {
            throw refusal("has no changes to undo, since it " + whyNone());
        }
        // Each refuses if it has no history.
        applied.forEach(ChangeSet::reversal);
        return sql -> new JobStore(sql).add(NewJob.undoOf(stored, dryRun)).orElseThrow();
    }

    private UsageException refusal(String why) {
        return new UsageException("Job %d %s.".formatted(job.id(), why));
    }
}
