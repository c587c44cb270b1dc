package dev.dataflow.runtime.internal.store;

import dev.dataflow.job.Schedule.Missed;
import dev.dataflow.job.TimeArguments;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A row of the schedule table.
 *
 * @param declaredName the name under which an application declares it; null for one that was added by hand
 */
public record StoredSchedule(
        long id,
        @Nullable String declaredName,
        Settings settings,
        boolean enabled,
        Instant nextRun,
        @Nullable Instant lastRun,
        long skipped) {

    /**
     * What a schedule runs, and when.
     *
     * @param zoneAssumed whether the zone is only that of the JVM that stored it
     */
    public record Settings(
            String label,
            String type,
            String options,
            String frequency,
            String zoneName,
            boolean zoneAssumed,
            Missed missed,
            String firstRun) {
        /** Read only when needed, so that a zone which this Java lacks harms no other schedule. */
        public ZoneId zone() {
            return TimeArguments.zone(zoneName);
        }
    }
}
