package dev.dataflow;

import dev.dataflow.internal.engine.RetryPolicy;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the jobs of one type are queued, limited and retried. Each {@code with} method returns a changed copy. */
public final class JobPolicy {
    private static final JobPolicy DEFAULTS = new JobPolicy(0, null, null, new RetryPolicy(0, Duration.ZERO), 0);

    private final int concurrency;
    private final @Nullable String mutex;
    private final @Nullable Duration timeout;
    private final RetryPolicy retry;
    private final int priority;

    private JobPolicy(
            int concurrency, @Nullable String mutex, @Nullable Duration timeout, RetryPolicy retry, int priority) {
        this.concurrency = concurrency;
        this.mutex = mutex;
        this.timeout = timeout;
        this.retry = retry;
        this.priority = priority;
    }

    /** No limit, no timeout, no retries, and priority 0. */
    public static JobPolicy defaults() {
        return DEFAULTS;
    }

    /** At most this many jobs of the type, or of its mutex, run at once over all workers. */
    public JobPolicy withConcurrency(int jobs) {
        if (jobs < 1) {
            throw new IllegalArgumentException(
                    "A concurrency of %d would run nothing. Give 1 or more.".formatted(jobs));
        }
        return new JobPolicy(jobs, mutex, timeout, retry, priority);
    }

    /** Of all the types that name this key, one job runs at a time, unless {@link #withConcurrency} allows more. */
    public JobPolicy withMutex(String key) {
        if (key.isBlank() || key.length() > 150) {
            throw new IllegalArgumentException("'%s' cannot be a mutex key. Give 1 to 150 characters.".formatted(key));
        }
        return new JobPolicy(concurrency, key, timeout, retry, priority);
    }

    /** An attempt that runs for longer is stopped, and fails. */
    public JobPolicy withTimeout(Duration longest) {
        if (longest.isNegative() || longest.isZero()) {
            throw new IllegalArgumentException(
                    "A timeout of %s would stop every job. Give a positive one.".formatted(longest));
        }
        return new JobPolicy(concurrency, mutex, longest, retry, priority);
    }

    /**
     * A failed job is queued again this many times, if its {@link Guarantee} allows. The wait doubles each time, up to
     * 256 times the first.
     */
    public JobPolicy withRetries(int times, Duration firstWait) {
        return new JobPolicy(concurrency, mutex, timeout, new RetryPolicy(times, firstWait), priority);
    }

    /** The priority of jobs that are given none. Of the jobs that are due, the highest runs first. */
    public JobPolicy withPriority(int other) {
        return new JobPolicy(concurrency, mutex, timeout, retry, other);
    }

    /** @deprecated It has no effect. Workers measure which jobs are short, and claim those in bulk. */
    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    public JobPolicy withShortRepeatableJobs() {
        return this;
    }

    /** How many jobs may run at once; 0 for any number. */
    public int concurrency() {
        return concurrency == 0 && mutex != null ? 1 : concurrency;
    }

    public Optional<String> mutex() {
        return Optional.ofNullable(mutex);
    }

    public Optional<Duration> timeout() {
        return Optional.ofNullable(timeout);
    }

    /** The wait before the next try of a job that has been retried so many times; empty if no retry is left. */
    public Optional<Duration> waitBeforeRetry(int retried) {
        return retried < retry.times() ? Optional.of(Duration.ofNanos(retry.waitNanos(retried))) : Optional.empty();
    }

    public int priority() {
        return priority;
    }
}
