package dev.dataflow.runtime.internal.worker;

import java.time.Duration;

/** Works out how many short jobs a worker should claim ahead, from how long the last ones took. */
final class ClaimPacer {
    private static final long MOMENT_NANOS = Duration.ofMillis(100).toNanos();
    private static final int MOST_AHEAD = 2_000;
    private static final int GROWTH = 4;

    private long jobs;
    private long nanos;

    synchronized void took(long jobNanos) {
        if (jobNanos > MOMENT_NANOS) {
            reset();
        } else {
            jobs++;
            nanos += jobNanos;
        }
    }

    synchronized void reset() {
        jobs = 0;
        nanos = 0;
    }

    synchronized int ahead(int threads) {
        long inAMoment = jobs == 0 ? 0 : MOMENT_NANOS * threads / Math.max(1, nanos / jobs);
        return (int) Math.min(MOST_AHEAD, Math.min(jobs * GROWTH, inAMoment));
    }
}
