package dev.dataflow.job;

import dev.dataflow.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * Whose watermark is meant: a schedule's, or that of a type's unscheduled jobs.
 *
 * @param options a JSON object; null stands for every set of options that the type has a watermark for
 */
public record StateKey(
        @Nullable Long scheduleId,
        @Nullable String type,
        @Nullable String options) {

    public StateKey {
        if ((scheduleId == null) == (type == null)) {
            throw new UsageException("A watermark belongs to a schedule or to a type. Name one of the two.");
        }
    }

    public static StateKey ofSchedule(long scheduleId) {
        return new StateKey(scheduleId, null, null);
    }

    public static StateKey ofType(String type) {
        return new StateKey(null, type, null);
    }

    public static StateKey ofType(String type, String options) {
        return new StateKey(null, type, options);
    }
}
