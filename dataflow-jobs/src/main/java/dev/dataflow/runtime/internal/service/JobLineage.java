package dev.dataflow.runtime.internal.service;

import dev.dataflow.job.Job;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.NewJob;
import dev.dataflow.runtime.internal.store.ScheduleStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import org.jspecify.annotations.Nullable;

/** Finds the job that a user or a schedule started, for a job that may be a partition, a replay or an undo of it. */
public final class JobLineage {
    private final StoreDatabase database;
    private final StoredJob stored;
    private @Nullable StoredJob root;
    private @Nullable Boolean givenZone;

    public JobLineage(StoreDatabase database, StoredJob stored) {
        this.database = database;
        this.stored = stored;
    }

    /** The earliest of its line that has not been purged. */
    public synchronized StoredJob root() {
        if (root == null) {
            root = rootOf(stored);
        }
        return root;
    }

    /** Whether a user chose its zone. A partition and a schedule store one either way, so that all workers agree. */
    public synchronized boolean hasGivenZone() {
        if (givenZone == null) {
            NewJob.Origin origin = root().origin();
            Long scheduleId = origin.scheduleId();
            givenZone = origin.zone() != null
                    && (scheduleId == null || !database.read(sql -> new ScheduleStore(sql).isZoneAssumed(scheduleId)));
        }
        return givenZone;
    }

    public boolean isOrdinaryRun() {
        return stored.isOrdinaryRun();
    }

    private StoredJob rootOf(StoredJob child) {
        Job job = child.job();
        Long from = job.parentId() != null ? job.parentId() : job.undoOf() != null ? job.undoOf() : job.replayOf();
        return from == null
                ? child
                : database.read(sql -> new JobStore(sql).find(from))
                        .map(this::rootOf)
                        .orElse(child);
    }
}
