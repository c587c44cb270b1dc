package dev.dataflow.internal.engine;

import java.time.Duration;

/** Hands out turns so that no period holds more calls than allowed. */
public final class RateLimiter {
    // Waking up late must not slow a fast rate down, so this much lateness is made up for.
    private static final long SLACK_NANOS = 1_000_000;

    private final long interval;
    private long nextTurn = System.nanoTime();

    public RateLimiter(int calls, Duration period) {
        RunLimits.requirePositive(calls, "rate limit");
        RunLimits.requirePositive(period.toNanos(), "period of a rate limit");
        long slack = Math.min(SLACK_NANOS, period.toNanos());
        this.interval = (period.toNanos() + slack + calls - 1) / calls;
    }

    /** Takes the next turn, and returns the nanoseconds until it comes. */
    synchronized long reserve() {
        long now = System.nanoTime();
        long turn = now - nextTurn > SLACK_NANOS ? now : nextTurn;
        nextTurn = turn + interval;
        return Math.max(0, turn - now);
    }
}
