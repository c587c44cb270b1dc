package dev.dataflow.runtime.internal.worker;

import dev.dataflow.DataflowException;
import dev.dataflow.job.Job;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.internal.attempt.Attempt;
import dev.dataflow.runtime.internal.attempt.AttemptOutcome;
import dev.dataflow.runtime.internal.attempt.AttemptRunner;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.JobStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** Runs one job while its caller waits. The job is stored and claimed in one transaction, so no other worker gets it. */
final class ForegroundExecution {
    private static final Duration POLL = Duration.ofMillis(200);

    private final WorkerContext context;
    private final Worker worker;
    private final JobClaimer claimer;
    private final OutcomeWriter outcomes;
    private final AttemptExecutor executor;
    private final JobRescuer rescuer;
    private volatile boolean cutOff;
    private volatile boolean split;
    private boolean interrupted;

    private record Started(long id, Optional<Attempt> attempt) {}

    ForegroundExecution(WorkerContext context, Worker worker, Heartbeat heartbeat) {
        this.context = context;
        this.worker = worker;
        this.claimer = new JobClaimer(context, worker);
        this.outcomes = new OutcomeWriter(context, worker, (job, outcome) -> {
            cutOff = outcome instanceof AttemptOutcome.CutOff && job.status() == Job.Status.PENDING;
            split = outcome instanceof AttemptOutcome.Split;
        });
        this.executor = new AttemptExecutor(context, worker, new AttemptRunner(context, heartbeat), outcomes);
        this.rescuer = new JobRescuer(context, heartbeat, worker::orphans, job -> outcomes.report(job, null));
    }

    /** @param store stores the job as pending, and returns its id */
    Job run(RegisteredType type, Function<StoreSql, Long> store) {
        try (executor) {
            long id = attempt(type, store);
            // The database was away for a while; the caller is still waiting for the job.
            while (cutOff && !worker.isStopping()) {
                attempt(type, sql -> id);
            }
            if (split) {
                new LocalPartitions(context, worker, claimer, executor, rescuer).run(id, type, this::pause);
            }
            return context.database().read(sql -> new JobStore(sql).get(id).job());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private long attempt(RegisteredType type, Function<StoreSql, Long> store) {
        Started started = startWhenThereIsRoom(type, store);
        cutOff = false;
        executor.start(started.attempt.map(List::of).orElse(List.of()));
        while (!worker.holdsNothing() && !worker.isOutOfTime()) {
            pause();
        }
        outcomes.rethrowFailure();
        return started.id;
    }

    private Started startWhenThereIsRoom(RegisteredType type, Function<StoreSql, Long> store) {
        for (boolean first = true; !worker.isStopping(); first = false) {
            Optional<Started> started = worker.transaction(sql -> claimer.hasRoom(sql, type)
                    ? Optional.of(store.apply(sql)).map(id -> new Started(id, claimer.claim(sql, id)))
                    : Optional.empty());
            if (started.isPresent()) {
                return started.get();
            }
            if (first) {
                LoggerFactory.getLogger(context.settings().logger())
                        .warn("Waiting for other jobs to end: '{}' is at its limit", type.name());
            }
            // The job that is in the way may be a dead worker's.
            rescuer.runOnce();
            pause();
        }
        throw new DataflowException("Stopped before a job of '%s' could start.".formatted(type.name()));
    }

    private void pause() {
        try {
            worker.signal().await(POLL);
        } catch (InterruptedException e) {
            interrupted = true;
            worker.stop();
        }
    }
}
