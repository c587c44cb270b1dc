package dev.dataflow.actuator.internal;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Is down only if the job store cannot be read. Restarting the application would mend no failed job or late schedule. */
public final class StoreHealth implements HealthIndicator {
    private final StoreSnapshotCache vitals;
    private final Duration overdueAfter;

    public StoreHealth(StoreSnapshotCache vitals, Duration overdueAfter) {
        this.vitals = vitals;
        this.overdueAfter = overdueAfter;
    }

    @Override
    public Health health() {
        return vitals.get()
                .map(now -> Health.up()
                        .withDetail("due", now.due())
                        .withDetail("oldestDueSeconds", now.waited().toSeconds())
                        .withDetail("running", now.running())
                        .withDetail("workers", now.workers())
                        .withDetail("failingSchedules", ids(now, StoreSnapshot.OfSchedule::failing))
                        .withDetail(
                                "overdueSchedules", ids(now, it -> it.delay().compareTo(overdueAfter) > 0)))
                .orElseGet(() -> Health.down().withDetail("error", "The job store cannot be read. See the log."))
                .build();
    }

    private static List<Long> ids(StoreSnapshot now, Predicate<StoreSnapshot.OfSchedule> test) {
        return now.schedules().stream()
                .filter(test)
                .map(StoreSnapshot.OfSchedule::id)
                .toList();
    }
}
