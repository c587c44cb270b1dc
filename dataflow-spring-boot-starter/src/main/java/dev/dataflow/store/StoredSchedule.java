package dev.dataflow.store;

import dev.dataflow.job.Schedule.Missed;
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

    /** What a schedule runs, and when. */
    public record Settings(
            String label, String type, String options, String frequency, ZoneId zone, Missed missed, String firstRun) {}
}
