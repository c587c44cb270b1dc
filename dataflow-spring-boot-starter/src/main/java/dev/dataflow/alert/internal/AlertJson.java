package dev.dataflow.alert.internal;

import dev.dataflow.alert.Alert;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.Schedule;
import dev.dataflow.value.JsonText;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes an alert as the JSON body of a webhook's call. Options, rejections and outputs never go in.
 *
 * @param withErrors whether a job's error does, although it may quote a row
 */
record AlertJson(boolean withErrors) {

    private static final List<String> JOB_MEMBERS = List.of(
            "id",
            "type",
            "label",
            "status",
            "attempt",
            "scheduleId",
            "endedAt",
            "read",
            "written",
            "rejected",
            "inserted",
            "updated",
            "unchanged",
            "removed");

    String of(Alert alert) {
        ObjectNode body = JsonText.MAPPER.createObjectNode().put("text", alert.summary());
        if (alert instanceof Alert.JobFailed failed) {
            body.put("kind", "JOB_FAILED").putPOJO("job", job(failed.job()));
        } else if (alert instanceof Alert.JobHeld held) {
            body.put("kind", "JOB_HELD").putPOJO("job", job(held.job()));
        } else if (alert instanceof Alert.RowsRejected rejected) {
            body.put("kind", "ROWS_REJECTED").putPOJO("job", job(rejected.job()));
        } else if (alert instanceof Alert.ScheduleOverdue overdue) {
            Schedule schedule = overdue.schedule();
            MissedSlot missed = new MissedSlot(schedule.id(), schedule.type(), schedule.label(), overdue.slot());
            body.put("kind", "SCHEDULE_OVERDUE").putPOJO("schedule", missed);
        }
        return JsonText.write(body);
    }

    private Map<String, @Nullable Object> job(Job job) {
        Map<String, @Nullable Object> json = JobJson.of(job);
        json.keySet().retainAll(JOB_MEMBERS);
        json.put("error", withErrors ? job.error() : null);
        return json;
    }

    private record MissedSlot(long id, String type, String label, Instant slot) {}
}
