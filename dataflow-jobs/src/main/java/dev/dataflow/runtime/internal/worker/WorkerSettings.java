package dev.dataflow.runtime.internal.worker;

import dev.dataflow.DataflowException;
import java.time.Duration;

/**
 * How workers behave.
 *
 * @param concurrency how many jobs a worker runs at a time, unless told otherwise
 * @param lease how long a silent worker keeps its jobs
 * @param poll how often an idle worker looks for jobs
 * @param listen whether it also listens for them, where the database can announce them
 * @param shutdownWait how long a shutdown lets a job go on that could not be run again
 * @param logger the name under which jobs log
 */
public record WorkerSettings(
        int concurrency, Duration lease, Duration poll, boolean listen, Duration shutdownWait, String logger) {
    private static final Duration SHORTEST_LEASE = Duration.ofMillis(500);
    private static final Duration LONGEST_BEAT = Duration.ofSeconds(1);

    public WorkerSettings {
        require(concurrency >= 1, "concurrency", concurrency, "1 or more");
        require(lease.compareTo(SHORTEST_LEASE) >= 0, "lease", lease.toMillis() + "ms", "500ms or more, such as 30s");
        require(poll.toMillis() >= 1, "poll", poll.toMillis() + "ms", "a positive time, such as 1s");
    }

    private static void require(boolean holds, String name, Object value, String wanted) {
        if (!holds) {
            throw new DataflowException(
                    "The worker's %1$s is %2$s. Give %3$s (in Spring Boot, as dataflow.worker.%1$s)."
                            .formatted(name, value, wanted));
        }
    }

    /** The time between heartbeats, which also bring word of cancelled jobs. */
    Duration beat() {
        Duration quarter = lease.dividedBy(4);
        return quarter.compareTo(LONGEST_BEAT) < 0 ? quarter : LONGEST_BEAT;
    }
}
