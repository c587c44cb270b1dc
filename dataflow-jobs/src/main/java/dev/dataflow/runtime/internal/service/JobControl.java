package dev.dataflow.runtime.internal.service;

import dev.dataflow.ChangeSet;
import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.job.Job;
import dev.dataflow.runtime.internal.attempt.Attempt;
import dev.dataflow.runtime.internal.attempt.JobChangeSets;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.AttemptStore;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.PartitionStore;
import dev.dataflow.runtime.internal.store.RejectionStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import dev.dataflow.runtime.internal.worker.OutcomePolicy;
import dev.dataflow.runtime.internal.worker.PartitionCollector;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;

/** What a person does to a job: cancels it, or has it run again. */
record JobControl(WorkerContext context, StoreDatabase database, Runnable rescue) {
    private static final Duration CANCEL_WAIT = Attempt.PATIENCE.plusSeconds(3);
    private static final Duration POLL = Duration.ofMillis(100);

    Job cancel(long id) {
        JobChangeSets before = JobChangeSets.of(context, id);
        Job job = before.stored().job();
        if (job.status() == Job.Status.FAILED
                && before.all().stream().anyMatch(set -> set.state() != ChangeSet.State.APPLIED)) {
            database.change(sql -> {
                if (before.isStill(sql, Job.Status.FAILED)) {
                    new AttemptStore(sql).cancelEnded(before.stored(), job.error(), "Cancelled after it had failed.");
                }
            });
        } else if (job.status() == Job.Status.COMPLETED || job.status() == Job.Status.FAILED) {
            throw new UsageException("Job %d has already %s.".formatted(id, inWords(job)));
        }
        Job after = stop(id);
        if (after.status() != Job.Status.CANCELLED) {
            return after;
        }
        JobChangeSets.of(context, id).dropUnapplied();
        return get(id);
    }

    private static boolean mayGoOn(Job job) {
        return !job.status().hasEnded() || job.status() == Job.Status.HELD;
    }

    private Job stop(long id) {
        Job job = get(id);
        long deadline = System.nanoTime() + CANCEL_WAIT.toNanos();
        boolean asked = false;
        while (mayGoOn(job)
                && deadline - System.nanoTime() > 0
                && !Thread.currentThread().isInterrupted()) {
            // Without waiting for the row, which a frozen worker may have locked.
            asked = asked || database.transaction(sql -> new AttemptStore(sql).tryToCancel(id));
            job = get(id);
            if (job.status() == Job.Status.RUNNING || job.parentId() != null) {
                rescue.run();
                LockSupport.parkNanos(POLL.toNanos());
            }
        }
        if (!asked && mayGoOn(job)) {
            throw new DataflowException(
                    "Job %d is locked by a worker that does not answer. Try again when its lease has run out."
                            .formatted(id));
        }
        return job;
    }

    Job retry(long id, boolean fromStart) {
        Job job = get(id);
        requireRetryable(job);
        return database.transaction(sql -> {
            JobStore jobs = new JobStore(sql);
            StoredJob parent = job.parentId() == null ? null : jobs.lock(job.parentId());
            StoredJob stored = jobs.lock(id);
            requireRetryable(stored.job());
            if (parent != null) {
                requeue(sql, stored, fromStart);
                awaitAgain(sql, parent);
            } else if (stored.isSplit()) {
                retrySplit(sql, stored, fromStart);
            } else {
                requeue(sql, stored, fromStart);
            }
            return jobs.get(id).job();
        });
    }

    private static void retrySplit(StoreSql sql, StoredJob parent, boolean fromStart) {
        PartitionStore store = new PartitionStore(sql);
        List<StoredJob> partitions = store.of(parent.id());
        if (fromStart) {
            partitions.forEach(partition -> requireForgettable(sql, partition));
            store.forget(parent.id());
            requeue(sql, parent, true);
        } else {
            partitions.stream()
                    .filter(partition -> partition.job().status() != Job.Status.COMPLETED)
                    .forEach(partition -> requeue(sql, partition, false));
            awaitAgain(sql, parent);
        }
    }

    private static void awaitAgain(StoreSql sql, StoredJob parent) {
        if (parent.job().status().hasEnded()) {
            new PartitionStore(sql).await(parent.id());
        } else if (!parent.isWaiting() || parent.cancelRequested()) {
            throw new UsageException("Job %d is about to end. Retry its partition once it has.".formatted(parent.id()));
        }
        new PartitionCollector(sql).review(new JobStore(sql).get(parent.id()));
    }

    private static void requeue(StoreSql sql, StoredJob stored, boolean fromStart) {
        long id = stored.id();
        AttemptStore attempts = new AttemptStore(sql);
        if (fromStart || stored.recovery() == Recovery.RESTART) {
            requireForgettable(sql, stored);
            attempts.forgetProgress(id);
        } else if (stored.checkpoint().position() == null && !stored.hasStartedFinalAction()) {
            throw new UsageException(("Job %d cannot go on from where it stopped, and running it again would repeat"
                            + " what it has done (%s). If that is what you want, retry it with --from-start.")
                    .formatted(id, OutcomePolicy.describe(stored.job())));
        }
        attempts.requeue(id, Duration.ZERO, 0, 0, null);
    }

    private static void requireRetryable(Job job) {
        if (job.status() == Job.Status.HELD) {
            throw new UsageException("Job %1$d is held. Look at job:changes %1$d, then use job:approve or job:cancel."
                    .formatted(job.id()));
        }
        if (job.status() != Job.Status.FAILED && job.status() != Job.Status.CANCELLED) {
            throw new UsageException(
                    "Job %d is %s. Only a failed or cancelled job can be retried.".formatted(job.id(), inWords(job)));
        }
    }

    private static void requireForgettable(StoreSql sql, StoredJob stored) {
        Job job = stored.job();
        if (job.replayOf() != null
                && stored.recovery() != Recovery.RESTART
                && job.counts().read() > 0) {
            throw new UsageException(
                    "Job %d is a replay, and from its start it would replay rows twice. Retry it without --from-start."
                            .formatted(job.id()));
        }
        JobStore jobs = new JobStore(sql);
        for (long replay : new RejectionStore(sql).replaysOf(job.id())) {
            if (jobs.find(replay).stream().anyMatch(it -> !it.isOver())) {
                throw new UsageException("Job %d is still replaying rejections of job %d. Wait for it, or cancel it."
                        .formatted(replay, job.id()));
            }
        }
    }

    static String inWords(Job job) {
        return job.status().name().toLowerCase(Locale.ROOT);
    }

    private Job get(long id) {
        return database.read(sql -> new JobStore(sql).get(id).job());
    }
}
