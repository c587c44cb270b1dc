package dev.dataflow.http.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Pauses that end early when the run is stopped. */
public final class Waits {
    public static final long TICK_MILLIS = 50;

    private Waits() {}

    public static void pause(Duration length, RunContext context) {
        long end = System.nanoTime() + length.toNanos();
        for (long left = length.toNanos(); !context.isStopping(); left = end - System.nanoTime()) {
            if (left <= 0) {
                return;
            }
            try {
                TimeUnit.NANOSECONDS.sleep(Math.min(left, TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS)));
            } catch (InterruptedException e) {
                throw interrupted(e);
            }
        }
        throw stopped();
    }

    public static DataflowException stopped() {
        return new DataflowException("The run was stopped during an HTTP call.", new InterruptedException());
    }

    public static DataflowException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new DataflowException("The run was interrupted during an HTTP call.", cause);
    }
}
