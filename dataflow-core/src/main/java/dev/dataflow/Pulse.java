package dev.dataflow;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A run's sense of time. Asking the system clock for each item would cost more than all the rest of the engine. */
final class Pulse implements AutoCloseable {
    static final long TICK_MILLIS = 250;
    private static final long PAUSE_SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final Executor NEXT_TICK =
            CompletableFuture.delayedExecutor(TICK_MILLIS, TimeUnit.MILLISECONDS, Runnable::run);

    private final BooleanSupplier stop;
    private final AtomicInteger ticks = new AtomicInteger();
    private volatile boolean closed;

    Pulse(BooleanSupplier stop) {
        this.stop = stop;
        scheduleTick();
    }

    private void scheduleTick() {
        NEXT_TICK.execute(() -> {
            ticks.incrementAndGet();
            if (!closed) {
                scheduleTick();
            }
        });
    }

    int ticks() {
        return ticks.get();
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
