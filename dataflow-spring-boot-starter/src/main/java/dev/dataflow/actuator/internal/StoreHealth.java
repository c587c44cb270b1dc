package dev.dataflow.actuator.internal;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reports Dataflow's health: down only if the job store cannot be read, since a restart would mend no failed job. */
public record StoreHealth(StoreSnapshotCache snapshots, Duration overdueAfter) {

    /** Gives the details to {@code up} or to {@code down}, since Spring Boot 3.5 and 4 have different classes for health. */
    public <H> H report(Function<Map<String, ?>, H> up, Function<Map<String, ?>, H> down) {
        return snapshots
                .get()
                .map(this::details)
                .map(up)
                .orElseGet(() -> down.apply(Map.of("error", "The job store cannot be read. See the log.")));
    }

    private Map<String, Object> details(StoreSnapshot now) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("due", now.due());
        details.put("oldestDueSeconds", now.waited().toSeconds());
        details.put("running", now.running());
        details.put("workers", now.workers());
        details.put("failingSchedules", ids(now, StoreSnapshot.OfSchedule::failing));
        details.put("overdueSchedules", ids(now, it -> it.delay().compareTo(overdueAfter) > 0));
        return details;
    }

    private static List<Long> ids(StoreSnapshot now, Predicate<StoreSnapshot.OfSchedule> test) {
        return now.schedules().stream()
                .filter(test)
                .map(StoreSnapshot.OfSchedule::id)
                .toList();
    }
}
