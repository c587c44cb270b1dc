package dev.dataflow;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A run's sense of time. Asking the system clock for each item would cost more than all the rest of the engine. */
final class Pulse implements AutoCloseable {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long PAUSE_SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final Executor NEXT_BEAT =
            CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS, Runnable::run);

    final Meters meters;

    private final BooleanSupplier stop;
    private final long start = System.nanoTime();
    private volatile int ticks;
    private volatile boolean closed;

    Pulse(BooleanSupplier stop, Meters meters) {
        this.stop = stop;
        this.meters = meters;
        scheduleBeat(start);
    }

    private void scheduleBeat(long last) {
        NEXT_BEAT.execute(() -> {
            if (!closed) {
                long now = System.nanoTime();
                ticks = (int) ((now - start) / TICK_NANOS);
                meters.sample(now - last);
                scheduleBeat(now);
            }
        });
    }

    /** The quarters of a second since the start. */
    int ticks() {
        return ticks;
    }

    boolean isStopping() {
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
        closed = true;
    }
}
