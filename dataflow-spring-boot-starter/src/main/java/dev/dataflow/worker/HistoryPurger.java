package dev.dataflow.worker;

import dev.dataflow.DataflowException;
import dev.dataflow.store.Database;
import dev.dataflow.store.History;
import java.time.Duration;

/** Deletes the jobs that are older than the retention. */
public record HistoryPurger(Database database, Duration retention) implements Duty {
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
        return (int) new History(database).deleteOlderThan(retention);
    }

    @Override
    public Duration interval() {
        return retention.compareTo(LONGEST_INTERVAL) < 0 ? retention : LONGEST_INTERVAL;
    }
}
