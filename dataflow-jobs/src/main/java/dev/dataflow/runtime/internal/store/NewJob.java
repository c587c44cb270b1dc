package dev.dataflow.runtime.internal.store;

import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job that is about to be stored.
 *
 * @param request with the type's own name and checked options
 * @param priority for a request that names none
 */
public record NewJob(JobRequest request, String label, int priority, Origin origin) {

    /**
     * Where a job comes from.
     *
     * @param inherited the settled decisions that it starts with, as JSON
     */
    public record Origin(
            @Nullable Long scheduleId,
            @Nullable Instant slot,
            @Nullable Instant previousSlot,
            @Nullable String zone,
            @Nullable Long replayOf,
            @Nullable String inherited) {}

    public static NewJob requested(JobRequest request, String label, int priority) {
        Instant slot = request.slot() == null ? null : request.slot().toInstant();
        String zone = request.zone() == null ? null : request.zone().getId();
        return new NewJob(request, label, priority, new Origin(null, slot, null, zone, null, null));
    }

    /** This job as one of a schedule. One that is run by hand has no slot. */
    public NewJob scheduled(long scheduleId, @Nullable Instant slot, @Nullable Instant previousSlot, ZoneId zone) {
        return new NewJob(
                request, label, priority, new Origin(scheduleId, slot, previousSlot, zone.getId(), null, null));
    }

    /** A replay of the job's rejections, which stands for the same time and keeps to the same decisions. */
    public static NewJob replayOf(StoredJob stored, Map<String, String> settled) {
        Job job = stored.job();
        Origin from = stored.origin();
        Origin origin =
                new Origin(null, stored.slot(), from.previousSlot(), from.zone(), job.id(), StoredJson.ofMap(settled));
        return new NewJob(JobRequest.of(job.type(), job.options()), job.label(), job.priority(), origin);
    }
}
