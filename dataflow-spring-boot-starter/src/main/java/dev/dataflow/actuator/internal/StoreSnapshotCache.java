package dev.dataflow.actuator.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reads the store for gauges and for health, at most once in an interval however often they ask. */
public final class StoreSnapshotCache {
    private final StoreDatabase database;
    private final Duration interval;
    private @Nullable StoreSnapshot last;
    private long freshUntil = System.nanoTime();

    public StoreSnapshotCache(StoreDatabase database, Duration interval) {
        this.database = database;
        this.interval = interval;
    }

    Duration interval() {
        return interval;
    }

    /** Empty if the store cannot be read. */
    synchronized Optional<StoreSnapshot> get() {
        if (System.nanoTime() - freshUntil >= 0) {
            try {
                last = database.read(StoreSnapshot::read);
            } catch (DataflowException e) {
                LoggerFactory.getLogger(StoreSnapshotCache.class)
                        .warn("The job store cannot be read: {}", e.getMessage());
                last = null;
            }
            freshUntil = System.nanoTime() + interval.toNanos();
        }
        return Optional.ofNullable(last);
    }
}
