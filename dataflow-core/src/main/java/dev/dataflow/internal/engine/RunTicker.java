package dev.dataflow.internal.engine;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Lets stages check cheaply whether the run was stopped or the open batch is due. Asking the system clock for each item
 * would cost more than all the rest of the engine.
 */
public final class RunTicker implements AutoCloseable {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long PAUSE_SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final Executor NEXT_BEAT =
            CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS, Runnable::run);

    /** One beat serves all runs, since most are over before their first. */
    private static final Set<RunTicker> OPEN = ConcurrentHashMap.newKeySet();

    private static final AtomicBoolean BEAT_IS_DUE = new AtomicBoolean();

    public final RunMeters meters;

    private final BooleanSupplier stop;
    private final long start = System.nanoTime();
    private volatile int ticks;
    private long lastBeat = start;

    public RunTicker(BooleanSupplier stop, RunMeters meters) {
        this.stop = stop;
        this.meters = meters;
        OPEN.add(this);
        scheduleBeat();
    }

    private static void scheduleBeat() {
        if (!OPEN.isEmpty() && BEAT_IS_DUE.compareAndSet(false, true)) {
            NEXT_BEAT.execute(() -> {
                OPEN.forEach(RunTicker::beat);
                BEAT_IS_DUE.set(false);
                scheduleBeat();
            });
        }
    }

    private void beat() {
        long now = System.nanoTime();
        ticks = (int) ((now - start) / TICK_NANOS);
        meters.sample(now - lastBeat);
        lastBeat = now;
    }

    /** The quarters of a second since the start. */
    public int ticks() {
        return ticks;
    }

    public boolean isStopping() {
        return stop.getAsBoolean();
    }

    /** Waits, while the stages downstream go on committing what they hold. Ends the run if it is asked to stop. */
    void pause(long nanos, Stage downstream) {
        long end = System.nanoTime() + nanos;
        for (long left = nanos; left > 0; left = end - System.nanoTime()) {
            if (isStopping() || Thread.currentThread().isInterrupted()) {
                throw StageFailure.stopped(downstream);
            }
            LockSupport.parkNanos(Math.min(left, PAUSE_SLICE_NANOS));
            downstream.nudge();
        }
    }

    @Override
    public void close() {
        OPEN.remove(this);
    }
}
