package dev.dataflow.runtime.internal.worker;

import dev.dataflow.job.Job;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.internal.attempt.Attempt;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Works out how many jobs a worker should claim before it has threads for them. That is none until a flood of short jobs
 * has shown itself, and then as many as it gets through in a moment.
 */
final class ClaimPacer {
    private static final long MOMENT_NANOS = Duration.ofMillis(100).toNanos();
    private static final int FLOOD = 20;
    private static final int MOST_AHEAD = 1_000;
    private static final int GROWTH = 4;

    private final Set<RegisteredType> types = new HashSet<>();
    private long inARow;
    private long usualNanos;

    /** A job that was cut off before may be what killed its worker, and must not take others with it again. */
    private static boolean mayWait(RegisteredType type, Job job, int earlierAttempts) {
        return earlierAttempts == 0 && job.parentId() == null && type.policy().concurrency() == 0;
    }

    synchronized void took(Attempt attempt, long nanos) {
        if (nanos > MOMENT_NANOS || !mayWait(attempt.type, attempt.stored.job(), attempt.lease.attempt() - 1)) {
            reset();
        } else {
            types.add(attempt.type);
            inARow++;
            usualNanos += (nanos - usualNanos) / Math.min(inARow, FLOOD);
        }
    }

    synchronized void reset() {
        types.clear();
        inARow = 0;
    }

    synchronized int ahead(int threads) {
        long inAMoment = inARow < FLOOD ? 0 : MOMENT_NANOS * threads / Math.max(1, usualNanos);
        return (int) Math.min(MOST_AHEAD, Math.min(inARow * GROWTH, inAMoment));
    }

    /** Whether this pending job is like those of the flood. */
    synchronized boolean expectsShort(RegisteredType type, Job pending) {
        return types.contains(type) && mayWait(type, pending, pending.attempt());
    }
}
