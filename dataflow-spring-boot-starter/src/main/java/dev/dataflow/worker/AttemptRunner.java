package dev.dataflow.worker;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowException;
import dev.dataflow.Result;
import dev.dataflow.RunFailedException;
import dev.dataflow.RunOptions;
import dev.dataflow.UsageException;
import dev.dataflow.job.JobEvent;
import dev.dataflow.store.Database;
import dev.dataflow.store.Pages;
import dev.dataflow.store.RejectionStore;
import dev.dataflow.store.StoreException;
import dev.dataflow.store.StoredJob;
import dev.dataflow.store.StoredRejection;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds an attempt's dataflow and runs it on this thread. Whatever happens, it returns how the attempt ended. */
final class AttemptRunner {
    private static final int MAX_CAUSES = 20;

    private final Workplace workplace;
    private final Heartbeat heartbeat;
    private final Logger application;

    AttemptRunner(Workplace workplace, Heartbeat heartbeat) {
        this.workplace = workplace;
        this.heartbeat = heartbeat;
        this.application = LoggerFactory.getLogger(workplace.settings().logger());
    }

    Ending run(Attempt attempt) {
        SafeWatch watch = new SafeWatch(workplace.watcher(), attempt.stored.job());
        Ending ending = run(attempt, watch);
        watch.end(ending);
        return ending;
    }

    private Ending run(Attempt attempt, SafeWatch watch) {
        FencedJournal journal = null;
        try (LogScope scope = new LogScope(attempt.stored.job(), attempt.log)) {
            if (attempt.stopReason() != null) {
                return stopped(attempt);
            }
            workplace.announce(new JobEvent.Started(attempt.stored.job()));
            JobWatermark watermark = new JobWatermark(workplace.database(), attempt.stored);
            journal = new FencedJournal(workplace, attempt, watermark, watch);
            Result result = buildAndRun(attempt, journal, watermark);
            if (result.stopped()) {
                return stopped(attempt);
            }
            boolean moves = watermark.willMove();
            return new Ending.Completed(
                    attempt.secrets.hide(result.outputs()),
                    attempt.secrets.hide(result.preview()),
                    moves ? watermark : null,
                    !moves && !journal.wasUsed() && result.outputs().isEmpty() && attempt.log.isEmpty());
        } catch (Throwable failure) {
            // Errors too: a job that runs out of memory or misses a class must end, and the worker must go on.
            return attempt.stopReason() != null
                    ? stopped(attempt)
                    : failed(attempt, failure, journal != null && journal.lostConnection());
        }
    }

    private Result buildAndRun(Attempt attempt, FencedJournal journal, JobWatermark watermark) throws Exception {
        StoredJob stored = attempt.stored;
        Database database = workplace.database();
        RunningJob job = new RunningJob(
                stored,
                new JobLogger(application, attempt.log, attempt.secrets),
                database.dataSource(),
                watermark,
                attempt.secrets);
        Dataflow dataflow = attempt.type.build(stored.job().options(), job);
        watermark.dataflowBuilt();
        if (stored.job().replayOf() != null) {
            dataflow = dataflow.replaying(Pages.of(
                            after -> database.read(sql -> new RejectionStore(sql).inputAfter(stored.id(), after)),
                            StoredRejection::replayPosition)
                    .map(StoredRejection::rejection)
                    .iterator());
        }
        attempt.runs(dataflow);
        RunOptions options = RunOptions.of(job).withJournal(journal).withStopSignal(() -> attempt.stopReason() != null);
        if (stored.limit() != null) {
            options = options.withLimit(stored.limit());
        }
        return dataflow.run(stored.job().dryRun() ? options.withDryRun() : options);
    }

    /** The ending of an attempt that was asked to stop. */
    static Ending stopped(Attempt attempt) {
        return switch (Objects.requireNonNull(attempt.stopReason())) {
            case CANCEL -> new Ending.Cancelled();
            case SHUTDOWN -> new Ending.ShutDown();
            case LOST -> new Ending.CutOff("Another worker took the job over.");
            case TIMEOUT ->
                new Ending.Failed(
                        "It was stopped at its timeout of %s. Look for what it was waiting on, or raise the timeout."
                                .formatted(
                                        readable(attempt.type.policy().timeout().orElseThrow())),
                        true);
        };
    }

    static String readable(Duration time) {
        return time.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }

    private Ending failed(Attempt attempt, Throwable failure, boolean lostConnection) {
        String error = attempt.secrets.hide(
                failure instanceof DataflowException ? String.valueOf(failure.getMessage()) : failure.toString());
        boolean passing = failure instanceof RunFailedException run && run.isTransient();
        if (lostConnection
                || causes(failure).anyMatch(cause -> cause instanceof StoreException store && store.isPassing())
                || (passing && heartbeat.hadOutageSince(attempt.claimedAt))) {
            return new Ending.CutOff("It lost the job store's database (%s).".formatted(error));
        }
        if (causes(failure).anyMatch(AttemptRunner::isBug)) {
            attempt.log.add("ERROR", JobLogger.traceOf(failure));
        }
        if (application.isDebugEnabled()) {
            application.debug(attempt.secrets.hide(JobLogger.traceOf(failure)));
        }
        return new Ending.Failed(error, !(failure instanceof UsageException));
    }

    /** A fault in code, which its trace helps to find. Bad input gets a message alone. */
    private static boolean isBug(Throwable failure) {
        return failure instanceof Error
                || failure instanceof NullPointerException
                || failure instanceof ClassCastException
                || failure instanceof IndexOutOfBoundsException;
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
    }
}
