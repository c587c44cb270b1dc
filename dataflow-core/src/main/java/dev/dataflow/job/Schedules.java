package dev.dataflow.job;

import java.util.List;

/**
 * Adds, changes and lists schedules. An unknown id or type, wrong options and a frequency that does not move forward
 * are each refused with a {@link dev.dataflow.UsageException}.
 */
public interface Schedules {

    Schedule add(ScheduleRequest request);

    /** The schedule that {@link #add} would make, with the id 0; nothing is stored. */
    Schedule preview(ScheduleRequest request);

    /** The schedule as {@link #update} would leave it; nothing is stored. */
    Schedule preview(long id, ScheduleRequest changes);

    /** All schedules, oldest first. */
    List<Schedule> list();

    Schedule get(long id);

    Schedule update(long id, ScheduleRequest changes);

    /** Pauses or resumes. Slots that pass during a pause are missed ones. */
    default Schedule setEnabled(long id, boolean enabled) {
        return update(id, ScheduleRequest.changes().withEnabled(enabled));
    }

    /** Removes the schedule and returns it as it was. Its jobs stay. */
    Schedule remove(long id);

    /** Queues a job of the schedule now, leaving its slots as they are, and returns the job's id. */
    long runNow(long id);
}
