package dev.dataflow.internal.engine;

import dev.dataflow.Backoff;
import java.time.Duration;

/** How often a step's transient fault is retried, and after how long. */
public record RetryPolicy(int times, Duration firstWait) {
    static final RetryPolicy DEFAULT = new RetryPolicy(3, Duration.ofMillis(200));
    private static final int MAX_DOUBLINGS = 8;

    public RetryPolicy {
        if (times < 0 || firstWait.isNegative()) {
            throw new IllegalArgumentException(
                    "Cannot retry %d times after %s. Give zero or more of each.".formatted(times, firstWait));
        }
    }

    public long waitNanos(int retried) {
        return Backoff.doubling(firstWait, MAX_DOUBLINGS).after(retried).toNanos();
    }
}
