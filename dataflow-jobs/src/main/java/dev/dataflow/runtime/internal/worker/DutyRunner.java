package dev.dataflow.runtime.internal.worker;

import dev.dataflow.runtime.Duty;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Repeats duties, each on its own thread, so that a slow one holds up no other. */
public final class DutyRunner implements AutoCloseable {
    private final ScheduledExecutorService threads;

    @SuppressWarnings("FutureReturnValueIgnored") // A pass throws nothing, and ends with the executor.
    public DutyRunner(List<Duty> duties, Duration longestFirstWait) {
        threads = Executors.newScheduledThreadPool(duties.size(), WorkerThreads.named("duty"));
        for (Duty duty : duties) {
            long interval = duty.interval().toMillis();
            threads.scheduleWithFixedDelay(
                    passOf(duty), Math.min(interval, longestFirstWait.toMillis()), interval, TimeUnit.MILLISECONDS);
        }
    }

    /** One pass, whose failure is logged. */
    static Runnable passOf(Duty duty) {
        RepeatedFailureLog failures = new RepeatedFailureLog(duty.getClass().getSimpleName());
        return () -> {
            try {
                duty.runOnce();
                failures.over();
            } catch (RuntimeException | Error e) {
                if (!Thread.currentThread().isInterrupted()) {
                    failures.failed(e);
                }
            }
        };
    }

    @Override
    public void close() {
        threads.shutdownNow();
        finish();
    }

    /** Starts no further pass, and waits a moment for those that are under way. */
    public void finish() {
        threads.shutdown();
        try {
            threads.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
