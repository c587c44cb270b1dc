package dev.dataflow.runtime.internal.worker;

import dev.dataflow.JobPolicy;
import dev.dataflow.job.Job;
import dev.dataflow.job.StoreException;
import dev.dataflow.runtime.Duty;
import dev.dataflow.runtime.internal.attempt.AttemptOutcome;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.JobLease;
import dev.dataflow.runtime.internal.store.JobQueue;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.PartitionStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import dev.dataflow.runtime.internal.store.WorkerStore;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Recovers the jobs of workers whose leases have run out. It ends any transaction that such a worker has open, and waits
 * for no lock. It also looks after the jobs that wait for their partitions.
 *
 * @param orphans the jobs that the store wrongly believes this process to be running
 */
record JobRescuer(WorkerContext context, Heartbeat heartbeat, Supplier<Set<JobLease>> orphans, Consumer<Job> rescued)
        implements Duty {
    private static final Logger LOG = LoggerFactory.getLogger(JobRescuer.class);

    /** A session that is ended takes a moment to roll back and let go of the job's row. */
    private static final int LOCK_TRIES = 40;

    private static final Duration LOCK_PAUSE = Duration.ofMillis(50);

    @Override
    public Duration interval() {
        return context.settings().beat();
    }

    @Override
    public int runOnce() {
        int count = rescueAll();
        StoreDatabase database = context.database();
        for (long id : database.read(sql -> new PartitionStore(sql).waiting())) {
            database.transaction(sql -> new JobStore(sql).tryLock(id).flatMap(new PartitionCollector(sql)::review))
                    .ifPresent(rescued);
        }
        return count;
    }

    private int rescueAll() {
        int count = 0;
        for (JobLease lease : orphans.get()) {
            count += rescue(lease, "Its worker lost track of it.");
        }
        // After an outage every lease has run out. Live workers get the time of one to come back.
        if (heartbeat.knowsOfOutageSince(
                System.nanoTime() - context.settings().lease().toNanos())) {
            return count;
        }
        StoreDatabase database = context.database();
        for (String worker : database.read(sql -> new WorkerStore(sql).expired())) {
            if (!heartbeat.isOfThisProcess(worker)) {
                endSessionOf(JobLease.ownerOf(worker));
                database.change(sql -> new WorkerStore(sql).removeIfExpired(worker));
            }
        }
        List<JobLease> expired = database.read(sql -> new JobQueue(sql).expired());
        for (JobLease lease : expired) {
            if (!heartbeat.isOfThisProcess(lease.worker())) {
                count += rescue(lease, "Its worker, %s, died or stopped answering.".formatted(lease.worker()));
            }
        }
        return count;
    }

    private int rescue(JobLease lease, String cause) {
        for (int tries = 0; tries < LOCK_TRIES && !Thread.currentThread().isInterrupted(); tries++) {
            boolean ended = endSessionOf(lease.owner());
            Outcome outcome = context.database().transaction(sql -> settle(sql, lease, cause));
            if (outcome.job != null) {
                rescued.accept(outcome.job);
                return 1;
            }
            if (!outcome.locked || !ended) {
                return 0;
            }
            LockSupport.parkNanos(LOCK_PAUSE.toNanos());
        }
        if (!Thread.currentThread().isInterrupted()) {
            // MariaDB does not even show the sessions of another user.
            LOG.warn(
                    "Job {} is still locked, and cannot be recovered yet. Let all workers connect as one user.",
                    lease.jobId());
        }
        return 0;
    }

    /** @param job null if its row is locked, or it has moved on meanwhile */
    private record Outcome(boolean locked, @Nullable Job job) {}

    private static Outcome settle(StoreSql sql, JobLease lease, String cause) {
        StoredJob stored = new JobStore(sql).tryLock(lease.jobId()).orElse(null);
        if (stored == null || !stored.isRunningAt(lease)) {
            return new Outcome(stored == null, null);
        }
        return new Outcome(
                false,
                new OutcomePolicy(sql, stored, null).apply(new AttemptOutcome.CutOff(cause), JobPolicy.defaults()));
    }

    private boolean endSessionOf(String owner) {
        try {
            context.database().endSessionOf(owner);
            return true;
        } catch (StoreException e) {
            if (e.isPassing()) {
                throw e;
            }
            LOG.warn(
                    "The session of '{}' could not be ended. Let all workers connect as one user. {}",
                    owner,
                    e.getMessage());
            return false;
        }
    }
}
