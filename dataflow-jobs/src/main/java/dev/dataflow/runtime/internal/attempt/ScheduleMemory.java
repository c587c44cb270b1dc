package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.service.JobLineage;
import dev.dataflow.runtime.internal.store.ScheduleStore;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one job recalls from the earlier jobs of its schedule, and what it will leave for the later ones. */
public final class ScheduleMemory {
    private final StoreDatabase database;
    private final JobLineage lineage;
    private final Map<String, String> changes = new HashMap<>();
    private @Nullable Map<String, String> recalled;
    private @Nullable Long scheduleId;

    ScheduleMemory(StoreDatabase database, JobLineage lineage) {
        this.database = database;
        this.lineage = lineage;
    }

    synchronized Optional<String> recall(String key) {
        if (recalled == null) {
            // A replay reads rows of long ago, which are not to be held against what later jobs have seen.
            Long id = lineage.isOrdinaryRun() ? lineage.root().job().scheduleId() : null;
            recalled = id == null ? Map.of() : database.read(sql -> new ScheduleStore(sql).remembered(id));
            scheduleId = id;
        }
        return Optional.ofNullable(recalled.get(key));
    }

    synchronized void remember(String key, String value) {
        if (recall(key).equals(Optional.of(value))) {
            changes.remove(key);
        } else if (scheduleId != null) {
            changes.put(key, value);
        }
    }

    synchronized Map<String, String> changes() {
        return Map.copyOf(changes);
    }

    /** For the transaction that completes the job. */
    public synchronized void store(StoreSql sql) {
        if (scheduleId != null && !changes.isEmpty()) {
            new ScheduleStore(sql).remember(scheduleId, changes);
        }
    }
}
