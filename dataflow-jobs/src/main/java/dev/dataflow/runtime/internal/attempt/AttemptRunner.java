package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowException;
import dev.dataflow.Partition;
import dev.dataflow.Result;
import dev.dataflow.RunFailedException;
import dev.dataflow.RunHeldException;
import dev.dataflow.RunOptions;
import dev.dataflow.UsageException;
import dev.dataflow.internal.Causes;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.StoreException;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.internal.service.JobLineage;
import dev.dataflow.runtime.internal.store.PartitionStore;
import dev.dataflow.runtime.internal.store.RejectionStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import dev.dataflow.runtime.internal.worker.Heartbeat;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds an attempt's dataflow and runs it on this thread. Whatever happens, it returns how the attempt ended. */
public final class AttemptRunner {

    private final WorkerContext context;
    private final Heartbeat heartbeat;
    private final Logger application;

    public AttemptRunner(WorkerContext context, Heartbeat heartbeat) {
        this.context = context;
        this.heartbeat = heartbeat;
        this.application = LoggerFactory.getLogger(context.settings().logger());
    }

    public AttemptOutcome run(Attempt attempt) {
        GuardedWatcher watch = new GuardedWatcher(context.watcher(), attempt);
        AttemptOutcome outcome = run(attempt, watch);
        watch.end(outcome);
        return outcome;
    }

    private AttemptOutcome run(Attempt attempt, GuardedWatcher watch) {
        FencedJournal journal = null;
        JobLineage lineage = new JobLineage(context.database(), attempt.stored);
        ScheduleMemory memory = new ScheduleMemory(context.database(), lineage);
        try (LogScope scope = new LogScope(attempt.stored.job(), attempt.log)) {
            if (attempt.stopReason() != null) {
                return attempt.stopped();
            }
            StoredJob stored = attempt.stored;
            if (!stored.isSplit()) {
                context.announce(new JobEvent.Started(stored.job()));
            }
            JobWatermark watermark = new JobWatermark(context.database(), attempt.stored, attempt::notice);

            RunningJob job = new RunningJob(
                    attempt,
                    lineage,
                    new JobLogger(application, attempt.log, attempt.secrets),
                    watermark,
                    memory,
                    context,
                    new AtomicBoolean());
            RegisteredType.WithOptions type = attempt.type.with(stored.job().options());
            journal = new FencedJournal(context, job, type, watch);
            JobFinisher finisher =
                    new JobFinisher(attempt, type, job, journal, new MissingParentRetry(context.database(), job));
            if (stored.isSplit()) {
                return finisher.afterPartitions(
                        context.database().read(sql -> new PartitionStore(sql).of(stored.id())));
            }
            if (stored.hasStartedFinalAction()) {
                return finisher.repeatFinalAction();
            }
            List<Partition> partitions = partitions(attempt, type, job);
            if (!partitions.isEmpty()) {
                String from = watermark.get().orElse(null);
                return new AttemptOutcome.Split(partitions, from, watermark.notes());
            }
            Dataflow built =
                    stored.job().undoOf() == null ? type.build(job) : new JobChangeSets(context, stored).undo();
            Result result;
            try {
                result = runDataflow(attempt, built, journal, job);
            } catch (RunHeldException held) {
                return new AttemptOutcome.Held(attempt.secrets.hide(String.valueOf(held.getMessage())));
            }
            return result.stopped() ? attempt.stopped() : finisher.afterDataflow(result);
        } catch (Throwable failure) {
            // Errors too: a job that runs out of memory or misses a class must end, and the worker must go on.
            if (attempt.completed() != null) {
                String cause = attempt.secrets.hide(failure.toString());
                application.warn(
                        "Job {} has completed, but a part of it could not be closed: {}", attempt.lease.jobId(), cause);
                attempt.log.add("WARN", "A part of the dataflow could not be closed: " + cause);
                return new AttemptOutcome.Completed(List.of(), List.of(), null, memory, null);
            }
            return attempt.stopReason() != null
                    ? attempt.stopped()
                    : failed(attempt, failure, journal != null && journal.lostConnection());
        }
    }

    /** None for a job that reads only part of its source, or has begun to read it whole. */
    private static List<Partition> partitions(Attempt attempt, RegisteredType.WithOptions type, RunningJob job)
            throws Exception {
        StoredJob stored = attempt.stored;
        if (stored.job().parentId() != null || !stored.isOrdinaryRun() || stored.saved() != null) {
            return List.of();
        }
        List<Partition> partitions = type.partitions(job);
        if (partitions.isEmpty()) {
            return partitions;
        }
        Partition.checkCount(partitions.size());
        return partitions.stream()
                .map(partition -> new Partition(attempt.secrets.hide(partition.label()), partition.value()))
                .toList();
    }

    private Result runDataflow(Attempt attempt, Dataflow built, FencedJournal journal, RunningJob job) {
        StoredJob stored = attempt.stored;

        if (stored.job().parentId() != null && !job.partitionAsked().get()) {
            throw new UsageException(
                    "The type '%s' lists partitions but builds its dataflow without asking for one, so each would read everything. Use partitionOf(job) on the source, or job.partition()."
                            .formatted(attempt.type.name()));
        }
        job.watermark().dataflowBuilt();
        Dataflow dataflow = stored.job().replayOf() == null
                ? built
                : built.replaying(RejectionStore.inputOf(context.database(), stored.id()));
        attempt.runs(dataflow);
        RunOptions options = RunOptions.of(job).withJournal(journal).withStopSignal(() -> attempt.stopReason() != null);
        if (stored.limit() != null) {
            options = options.withLimit(stored.limit());
        }
        return dataflow.run(stored.job().dryRun() ? options.withDryRun() : options);
    }

    private AttemptOutcome failed(Attempt attempt, Throwable failure, boolean lostConnection) {
        String error = attempt.secrets.hide(
                failure instanceof DataflowException ? String.valueOf(failure.getMessage()) : failure.toString());
        boolean passing = failure instanceof RunFailedException run && run.isTransient();
        if (lostConnection
                || Causes.of(failure).anyMatch(cause -> cause instanceof StoreException store && store.isPassing())
                || (passing && heartbeat.hadOutageSince(attempt.claimedAt))) {
            return new AttemptOutcome.CutOff("It lost the job store's database (%s).".formatted(error));
        }
        if (Causes.of(failure).anyMatch(AttemptRunner::isBug)) {
            attempt.log.add("ERROR", Causes.traceOf(failure));
        }
        if (application.isDebugEnabled()) {
            application.debug(attempt.secrets.hide(Causes.traceOf(failure)));
        }
        return new AttemptOutcome.Failed(error, !(failure instanceof UsageException));
    }

    /** A fault in code, which its trace helps to find. Bad input gets a message alone. */
    private static boolean isBug(Throwable failure) {
        return failure instanceof Error
                || failure instanceof NullPointerException
                || failure instanceof ClassCastException
                || failure instanceof IndexOutOfBoundsException;
    }
}
