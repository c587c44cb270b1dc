package dev.dataflow.alert;

import dev.dataflow.Counts;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.job.Schedule;
import java.time.Instant;

/** A Spring event for something that needs a person. Each is published in one process only. */
public sealed interface Alert {

    /** A sentence or two, of ids, counts and the type's name. It holds no data of rows, options or labels. */
    String summary();

    /** The job will not be tried again unasked. */
    record JobFailed(Job job) implements Alert {
        @Override
        public String summary() {
            return "Job %d (%s) failed.".formatted(job.id(), job.type());
        }
    }

    /** A guard has held the job's changes back, and someone must approve or cancel it. */
    record JobHeld(Job job) implements Alert {
        @Override
        public String summary() {
            RowCounts rows = job.rows();
            String would = rows == null
                    ? ""
                    : " It would insert %d rows, change %d and remove %d."
                            .formatted(rows.inserted(), rows.updated(), rows.removed());
            return "Job %d (%s) is held, and waits for approval.%s".formatted(job.id(), job.type(), would);
        }
    }

    /** The job rejected rows, but did not fail. */
    record RowsRejected(Job job) implements Alert {
        @Override
        public String summary() {
            Counts counts = job.counts();
            return "Job %d (%s) rejected %d of %d rows."
                    .formatted(job.id(), job.type(), counts.rejected(), counts.read() + counts.added());
        }
    }

    /** The slot is long past and has no job: nothing runs the schedule, or its previous job has not ended. */
    record ScheduleOverdue(Schedule schedule, Instant slot) implements Alert {
        @Override
        public String summary() {
            return "Schedule %d (%s) is overdue: its run of %s has not started."
                    .formatted(schedule.id(), schedule.type(), slot);
        }
    }
}
