package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.Checkpoint;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowException;
import dev.dataflow.Progress;
import dev.dataflow.internal.Notices;
import dev.dataflow.job.Job;
import dev.dataflow.job.internal.DurationText;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.StoredText;
import dev.dataflow.runtime.internal.store.JobLease;
import dev.dataflow.runtime.internal.store.StoredJob;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A job that a worker has claimed, and the handle by which other threads stop it. */
public final class Attempt {
    /** A run that is asked to stop gets this long to commit what it has, before its thread is interrupted. */
    private static final long GRACE_NANOS = Duration.ofSeconds(2).toNanos();

    /** A thread that has not ended by then is stuck where no interrupt reaches, and is left behind. */
    public static final Duration PATIENCE = Duration.ofSeconds(5);

    public enum Stop {
        CANCEL,
        TIMEOUT,
        SHUTDOWN,
        /** Another worker has taken the job over. */
        LOST
    }

    public final StoredJob stored;
    public final JobLease lease;
    public final RegisteredType type;
    final AttemptSecrets secrets;
    public final JobLog log;
    public final Notices notices = new Notices();

    public final long claimedAt = System.nanoTime();
    public volatile boolean rerunnable = true;

    /** Whether this attempt or an earlier one has begun a change set. */
    volatile boolean gathers;

    private volatile @Nullable Dataflow dataflow;
    private volatile @Nullable Job completed;
    private volatile @Nullable Stop stop;
    private volatile boolean abandoned;
    private @Nullable Thread thread;
    private long startedAt;

    // The timeout and the waits after a stop are measured by the worker's clock, which a test may move.
    private final LongSupplier clock;
    private final long claimedByClock;
    private long enteredAt;
    private long stoppedAt;
    private boolean interrupted;

    public Attempt(
            StoredJob stored, RegisteredType type, AttemptSecrets secrets, LongSupplier clock, long claimedByClock) {
        this.claimedByClock = claimedByClock;
        this.clock = clock;
        this.stored = stored;
        this.lease = stored.lease();
        this.type = type;
        this.gathers = stored.hasChangeSets();
        this.secrets = secrets;
        this.log = new JobLog(secrets);
        // An attempt that starts from the beginning finds out for itself, perhaps from a mended source.
        if (stored.saved() != null) {
            stored.noticesByTopic().forEach(notices::put);
        }
    }

    void notice(String topic, String text) {
        if (notices.put(StoredText.storable(secrets.hide(topic)), StoredText.storable(secrets.hide(text)))) {
            log.add("INFO", text);
        }
    }

    void runs(Dataflow built) {
        dataflow = built;
    }

    /** Null until its dataflow is built. */
    public @Nullable Progress progress() {
        Dataflow built = dataflow;
        return built == null ? null : secrets.hide(built.progress());
    }

    public synchronized void enter() {
        thread = Thread.currentThread();
        startedAt = System.nanoTime();
        enteredAt = clock.getAsLong();
        stoppedAt = enteredAt;
    }

    /** Ends the time in which this thread may be interrupted. Returns false if the job has gone on without it. */
    public synchronized boolean leave() {
        thread = null;
        Thread.interrupted();
        return !abandoned;
    }

    public synchronized void stop(Stop reason) {
        if (reason == Stop.LOST && completed != null) {
            return;
        }
        if (stop == null) {
            stoppedAt = clock.getAsLong();
        }
        if (stop == null || reason == Stop.LOST) {
            stop = reason;
        }
    }

    @Nullable
    Stop stopReason() {
        return stop;
    }

    /** Its ending, once it has been asked to stop. */
    public AttemptOutcome stopped() {
        return switch (Objects.requireNonNull(stop)) {
            case CANCEL -> new AttemptOutcome.Cancelled();
            case SHUTDOWN -> new AttemptOutcome.ShutDown();
            case LOST -> new AttemptOutcome.CutOff("Another worker took the job over.");
            case TIMEOUT ->
                new AttemptOutcome.Failed(
                        "It was stopped at its timeout of %s. Look for what it was waiting on, or raise the timeout."
                                .formatted(DurationText.spell(
                                        type.policy().timeout().orElseThrow())),
                        true);
        };
    }

    /** Stops an attempt that has lost its job, and gives the failure for the commit that found that out. */
    DataflowException disown() {
        if (!abandoned) {
            stop(Stop.LOST);
        }
        return new DataflowException("Attempt %d no longer owns job %d, and commits nothing more."
                .formatted(lease.attempt(), lease.jobId()));
    }

    /** The job, if it has completed with its last batch. What the closing of its reader leaves is stored later. */
    public @Nullable Job completed() {
        return completed;
    }

    synchronized void completed(Job job) {
        completed = job;
        // A heartbeat just after the commit has missed the job among the running ones.
        stop = stop == Stop.LOST ? null : stop;
    }

    boolean isDisowned() {
        return abandoned || stop == Stop.LOST;
    }

    public synchronized long startedAt() {
        return startedAt;
    }

    /** The job if it completed now. Its times go on from the store's at the claim, which spares asking for them. */
    synchronized Job completedBy(Checkpoint last, Map<String, String> notices, @Nullable Progress progress) {
        Instant startedAt = stored.job().attempt() == 1
                ? timeAt(enteredAt)
                : Objects.requireNonNull(stored.job().startedAt());
        return stored.completed(last, startedAt, timeAt(clock.getAsLong()), notices, progress);
    }

    private Instant timeAt(long nanos) {
        return Objects.requireNonNull(stored.job().heartbeatAt()).plusMillis((nanos - claimedByClock) / 1_000_000);
    }

    /** Enforces the timeout, and leans on a run that is slow to stop. Returns true, once, when it gives up on it. */
    public synchronized boolean watch() {
        if (thread == null || abandoned) {
            return false;
        }
        long now = clock.getAsLong();
        Duration running = Duration.ofNanos(now - enteredAt);
        if (type.policy()
                .timeout()
                .filter(limit -> running.compareTo(limit) > 0)
                .isPresent()) {
            stop(Stop.TIMEOUT);
        }
        if (stop != null && now - stoppedAt > GRACE_NANOS && !interrupted) {
            interrupted = true;
            thread.interrupt();
        }
        abandoned = stop != null && now - stoppedAt > PATIENCE.toNanos();
        return abandoned;
    }
}
