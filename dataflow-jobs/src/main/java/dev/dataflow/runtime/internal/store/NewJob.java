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
    /** Begins the type of an undo. A worker of an earlier version then leaves it alone, and does not take it for another import. */
    public static final String UNDO = "undo:";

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
            @Nullable Long undoOf,
            @Nullable String inherited) {}

    public static NewJob requested(JobRequest request, String label, int priority) {
        Instant slot = request.slot() == null ? null : request.slot().toInstant();
        String zone = request.zone() == null ? null : request.zone().getId();
        return new NewJob(request, label, priority, new Origin(null, slot, null, zone, null, null, null));
    }

    /** This job as one of a schedule. One that is run by hand has no slot. */
    public NewJob scheduled(long scheduleId, @Nullable Instant slot, @Nullable Instant previousSlot, ZoneId zone) {
        return new NewJob(
                request, label, priority, new Origin(scheduleId, slot, previousSlot, zone.getId(), null, null, null));
    }

    /** A replay of the job's rejections, which stands for the same time and keeps to the same decisions. */
    public static NewJob replayOf(StoredJob stored, Map<String, String> settled) {
        Job job = stored.job();
        Origin from = stored.origin();
        Origin origin = new Origin(
                null, stored.slot(), from.previousSlot(), from.zone(), job.id(), null, StoredJson.ofMap(settled));
        return new NewJob(JobRequest.of(job.type(), job.options()), job.label(), job.priority(), origin);
    }

    /** An undo of the job. It has the job's options and slot, by which both their change sets are found. */
    public static NewJob undoOf(StoredJob stored, boolean dryRun) {
        Job job = stored.job();
        Origin from = stored.origin();
        JobRequest request = JobRequest.of(UNDO + stored.typeName(), job.options());
        return new NewJob(
                dryRun ? request.withDryRun() : request,
                "Undo of job " + job.id(),
                job.priority(),
                new Origin(null, stored.slot(), from.previousSlot(), from.zone(), null, job.id(), null));
    }

    /** The stored type of a job, less what marks an undo. */
    public static String undoneType(String type) {
        return type.startsWith(UNDO) ? type.substring(UNDO.length()) : type;
    }
}
