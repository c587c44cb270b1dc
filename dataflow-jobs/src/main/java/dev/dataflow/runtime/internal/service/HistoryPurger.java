package dev.dataflow.runtime.internal.service;

import dev.dataflow.DataflowException;
import dev.dataflow.job.Jobs;
import dev.dataflow.runtime.Duty;
import java.time.Duration;
import java.util.function.Supplier;

/** Deletes the jobs that are older than the retention. */
public record HistoryPurger(Supplier<Jobs> jobs, Duration retention) implements Duty {
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST_INTERVAL = Duration.ofMinutes(10);

    public HistoryPurger {
        if (retention.compareTo(SHORTEST) < 0) {
            throw new DataflowException("dataflow.history.retention is %dms. Give a second or more, with its unit: 30d."
                    .formatted(retention.toMillis()));
        }
    }

    @Override
    public int runOnce() {
        return (int) jobs.get().cleanup(retention);
    }

    @Override
    public Duration interval() {
        return retention.compareTo(LONGEST_INTERVAL) < 0 ? retention : LONGEST_INTERVAL;
    }
}
