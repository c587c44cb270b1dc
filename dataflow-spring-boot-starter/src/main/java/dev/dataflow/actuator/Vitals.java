package dev.dataflow.actuator;

import dev.dataflow.DataflowException;
import dev.dataflow.store.Database;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reads the store for gauges and for health, at most once in an interval however often they ask. */
public final class Vitals {
    private final Database database;
    private final Duration interval;
    private @Nullable Snapshot last;
    private long freshUntil = System.nanoTime();

    public Vitals(Database database, Duration interval) {
        this.database = database;
        this.interval = interval;
    }

    Duration interval() {
        return interval;
    }

    /** Empty if the store cannot be read. */
    synchronized Optional<Snapshot> get() {
        if (System.nanoTime() - freshUntil >= 0) {
            try {
                last = database.read(Snapshot::read);
            } catch (DataflowException e) {
                LoggerFactory.getLogger(Vitals.class).warn("The job store cannot be read: {}", e.getMessage());
                last = null;
            }
            freshUntil = System.nanoTime() + interval.toNanos();
        }
        return Optional.ofNullable(last);
    }
}
