package dev.dataflow.runtime.internal.worker;

import dev.dataflow.job.Job;
import dev.dataflow.job.StoreException;
import dev.dataflow.runtime.internal.attempt.Attempt;
import dev.dataflow.runtime.internal.attempt.AttemptOutcome;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.AttemptStore;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.LogStore;
import dev.dataflow.runtime.internal.store.PartitionStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores how one worker's attempts have ended, unless their last batch has, and reports it. */
final class OutcomeWriter {
    private static final Logger LOG = LoggerFactory.getLogger(OutcomeWriter.class);

    private final WorkerContext context;
    private final Worker worker;
    private final Observer observer;
    private volatile @Nullable RuntimeException failure;

    /** Hears how an attempt has left its job. */
    @FunctionalInterface
    interface Observer {
        /** @param outcome null for a job that was recovered from another worker */
        void settled(Job job, @Nullable AttemptOutcome outcome);
    }

    OutcomeWriter(WorkerContext context, Worker worker, Observer observer) {
        this.context = context;
        this.worker = worker;
        this.observer = observer;
    }

    void finish(Attempt attempt, AttemptOutcome outcome) {
        long id = attempt.lease.jobId();
        try {
            settlePatiently(attempt, outcome)
                    .ifPresentOrElse(
                            job -> {
                                report(job, outcome);
                                gather(job);
                            },
                            () -> LOG.warn("Job {} has been taken over by another worker", id));
        } catch (RuntimeException e) {
            failure = e;
            LOG.error("The end of job {} was not stored, so it will be recovered: {}", id, e.getMessage());
        } finally {
            worker.release(attempt);
        }
    }

    /** If this is cut short, the next pass of any {@link JobRescuer} makes up for it. */
    private void gather(Job partition) {
        Long parentId = partition.parentId();
        if (parentId == null || !partition.status().hasEnded()) {
            return;
        }
        try {
            worker.transaction(sql -> new PartitionCollector(sql).review(new JobStore(sql).lock(parentId)))
                    .ifPresent(parent -> report(parent, null));
        } catch (StoreException e) {
            LOG.warn("Job {} will hear of its partition {} later: {}", parentId, partition.id(), e.getMessage());
        }
    }

    /** Throws what kept the end of some attempt from being stored, if anything did. */
    void rethrowFailure() {
        RuntimeException last = failure;
        if (last != null) {
            throw last;
        }
    }

    private Optional<Job> settlePatiently(Attempt attempt, AttemptOutcome outcome) {
        if (outcome instanceof AttemptOutcome.Completed completed && completed.stored() != null) {
            return Optional.of(completed.stored());
        }
        StoreDatabase database = context.database();
        List<LogStore.Entry> lines = attempt.log.close();
        RepeatedFailureLog failures = new RepeatedFailureLog("Storing the end of job " + attempt.lease.jobId());
        while (true) {
            try {
                return database.as(
                        attempt.lease.owner(), () -> database.transaction(sql -> settle(sql, attempt, outcome, lines)));
            } catch (StoreException e) {
                if (worker.isOutOfTime()) {
                    throw e;
                }
                failures.bear(e);
                LockSupport.parkNanos(RepeatedFailureLog.PAUSE.toNanos());
            }
        }
    }

    private Optional<Job> settle(StoreSql sql, Attempt attempt, AttemptOutcome outcome, List<LogStore.Entry> lines) {
        StoredJob stored = new JobStore(sql).lock(attempt.lease.jobId());
        if (!stored.isAt(attempt.lease)) {
            return Optional.empty();
        }
        Job.Status status = stored.job().status();
        boolean amends = attempt.completed() != null && outcome instanceof AttemptOutcome.Completed;
        if (status != Job.Status.RUNNING && !amends) {
            // No one else completes or holds an attempt, so that was an earlier try whose answer was lost.
            return Optional.of(stored.job()).filter(job -> status == Job.Status.COMPLETED || status == Job.Status.HELD);
        }
        new LogStore(sql).append(attempt.lease, lines);
        Job job = new OutcomePolicy(sql, stored, attempt.progress()).apply(outcome, attempt.type.policy());
        if (outcome instanceof AttemptOutcome.Split && worker.kind() == Worker.Kind.SINGLE) {
            new PartitionStore(sql).reserve(job.id(), context.settings().lease());
        }
        // Last, since moving the watermark may add one.
        if (!attempt.notices.texts().equals(job.notices())) {
            new AttemptStore(sql).setNotices(job.id(), attempt.notices.byTopic());
            job = new JobStore(sql).get(job.id()).job();
        }
        return Optional.of(job);
    }

    void report(Job job, @Nullable AttemptOutcome outcome) {
        observer.settled(job, outcome);
        context.announceIfEnded(job);
    }
}
