package dev.dataflow.job;

import dev.dataflow.UsageException;
import dev.dataflow.job.Job.Status;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs to list. What is null matches any job.
 *
 * @param beforeId only jobs older than this one, for the next page
 */
public record JobQuery(
        @Nullable Status status,
        @Nullable String type,
        @Nullable Long scheduleId,
        @Nullable Long parentId,
        @Nullable Long beforeId,
        int limit) {

    public JobQuery {
        if (limit < 1) {
            throw new UsageException("The limit %d would list nothing. Give 1 or more.".formatted(limit));
        }
    }

    /** The 20 newest jobs. */
    public static JobQuery newest() {
        return new JobQuery(null, null, null, null, null, 20);
    }

    public JobQuery withStatus(Status other) {
        return new JobQuery(other, type, scheduleId, parentId, beforeId, limit);
    }

    public JobQuery withType(String other) {
        return new JobQuery(status, other, scheduleId, parentId, beforeId, limit);
    }

    public JobQuery withScheduleId(long other) {
        return new JobQuery(status, type, other, parentId, beforeId, limit);
    }

    public JobQuery withParentId(long other) {
        return new JobQuery(status, type, scheduleId, other, beforeId, limit);
    }

    public JobQuery withBeforeId(long other) {
        return new JobQuery(status, type, scheduleId, parentId, other, limit);
    }

    public JobQuery withLimit(int other) {
        return new JobQuery(status, type, scheduleId, parentId, beforeId, other);
    }
}
