package dev.dataflow.runtime.internal.worker;

import dev.dataflow.job.Job;
import dev.dataflow.job.StoreException;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.internal.attempt.Attempt;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.PartitionStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Runs the partitions of an executed job, and then its last attempt, on this process's threads. They stay reserved for as
 * long as it lives, since other machines may not have its files; after that the workers take over.
 */
record LocalPartitions(
        WorkerContext context, Worker worker, JobClaimer claimer, AttemptExecutor executor, JobRescuer rescuer) {

    /** @param pause waits a moment, or until an attempt ends */
    void run(long id, RegisteredType type, Runnable pause) {
        RepeatedFailureLog failures = new RepeatedFailureLog("Running the partitions of job " + id);
        long nextBeat = System.nanoTime();
        while (!worker.isStopping()) {
            try {
                if (System.nanoTime() - nextBeat >= 0) {
                    nextBeat = System.nanoTime() + context.settings().beat().toNanos();
                    reserve(id, context.settings().lease());
                    rescuer.runOnce();
                }
                if (worker.holdsNothing() && isOver(id)) {
                    return;
                }
                if (executor.freeThreads() > 0 && startNext(id, type)) {
                    continue;
                }
                failures.over();
            } catch (StoreException e) {
                failures.bear(e);
            }
            pause.run();
        }
        while (!worker.holdsNothing() && !worker.isOutOfTime()) {
            pause.run();
        }
        reserve(id, Duration.ZERO);
    }

    private void reserve(long id, Duration time) {
        worker.change(sql -> new PartitionStore(sql).reserve(id, time));
    }

    /** As with any executed job, a retry of the job itself is left to the queue. */
    private boolean isOver(long id) {
        Job job = context.database().read(sql -> new JobStore(sql).get(id).job());
        return job.status().hasEnded() || job.error() != null;
    }

    private boolean startNext(long id, RegisteredType type) {
        // Looked for first, because on SQLite a transaction would hold up the partitions' batches.
        Optional<Attempt> attempt = context.database()
                .read(sql -> next(sql, id))
                .flatMap(next -> worker.transaction(
                        sql -> claimer.hasRoom(sql, type) ? claimer.claim(sql, next) : Optional.empty()));
        attempt.map(List::of).ifPresent(executor::start);
        return attempt.isPresent();
    }

    private static Optional<Long> next(StoreSql sql, long id) {
        Job job = new JobStore(sql).get(id).job();
        return job.status() == Job.Status.PENDING && job.error() == null
                ? Optional.of(id)
                : new PartitionStore(sql).firstReady(id);
    }
}
