package dev.dataflow.alert.internal;

import dev.dataflow.alert.Alert;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.Schedules;
import dev.dataflow.runtime.Duty;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Raises an alert for each overdue slot. The process that marks the slot in the schedule's row is the one to do so. */
public record OverdueSchedules(
        StoreDatabase database,
        Supplier<Schedules> schedules,
        Duration after,
        @Override Duration interval,
        Consumer<Alert> alerts)
        implements Duty {
    private static final String UNMARKED = "enabled = TRUE AND (alerted_slot IS NULL OR alerted_slot <> next_run)";
    private static final String OVERDUE =
            "SELECT id, next_run FROM {schedule} WHERE next_run < {now} - ? AND " + UNMARKED;
    private static final String MARK =
            "UPDATE {schedule} SET alerted_slot = next_run WHERE id = ? AND next_run = ? AND " + UNMARKED;

    private record Slot(long scheduleId, Instant time) {}

    /** For a worker, which has had its chance to start them. */
    @Override
    public int runOnce() {
        return raise(overdue());
    }

    /**
     * For a process that runs no schedules, and so looks twice: one that has just been resumed is overdue only until
     * cron next comes round.
     */
    public final class Watch implements Duty {
        private List<Slot> seenLastTime = List.of();

        @Override
        public synchronized int runOnce() {
            Set<Slot> before = Set.copyOf(seenLastTime);
            seenLastTime = overdue();
            return raise(seenLastTime.stream().filter(before::contains).toList());
        }

        @Override
        public Duration interval() {
            return interval;
        }
    }

    private List<Slot> overdue() {
        return database.read(sql -> sql.list(OVERDUE, row -> new Slot(row.number(), row.instant()), after.toMillis()));
    }

    private int raise(List<Slot> slots) {
        int raised = 0;
        for (Slot slot : slots) {
            Schedule schedule = schedules.get().get(slot.scheduleId);
            if (database.transaction(sql -> sql.update(MARK, slot.scheduleId, slot.time)) > 0) {
                alerts.accept(new Alert.ScheduleOverdue(schedule, slot.time));
                raised++;
            }
        }
        return raised;
    }
}
