package dev.dataflow.job;

import dev.dataflow.Counts;
import dev.dataflow.Guarantee;
import dev.dataflow.Progress;
import dev.dataflow.RowCounts;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a type, over all its attempts, as the store last knew it.
 *
 * @param options a JSON object
 * @param attempt how often it has been started
 * @param parentId the job that it is a partition of
 * @param scheduledFor the slot that it stands for
 * @param afterId the job that must complete before it starts
 * @param replayOf the job whose rejections it replays
 * @param undoOf the job whose changes it reverses; its type is then {@code undo:} and that job's
 * @param runAt when it is, or was, due
 * @param heartbeatAt when its worker last showed that it was alive
 * @param progressAt when its counts last moved
 * @param worker the process of its latest attempt
 * @param rows what it did to tables, or if it is held or dry would do; null if it wrote none, or if a version that did not count rows ran a part of it
 * @param guarantee what holds after a crash; null until its dataflow has recorded something
 * @param error why it failed, is held, or was cancelled unasked; for a pending job, why its last attempt did
 * @param outputs the files that it wrote
 * @param preview in a dry run, the first few items that would have been written, as JSON
 * @param notices what it passed over or assumed; for a job that was split, its partitions' too, once they have ended
 * @param progress of its latest attempt, as of its last commit or its end; null if it has recorded none
 */
public record Job(
        long id,
        String type,
        String label,
        String options,
        Status status,
        int attempt,
        int priority,
        boolean dryRun,
        @Nullable Long parentId,
        @Nullable Long scheduleId,
        @Nullable Instant scheduledFor,
        @Nullable Long afterId,
        @Nullable Long replayOf,
        @Nullable Long undoOf,
        Instant createdAt,
        Instant runAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable Instant heartbeatAt,
        @Nullable Instant progressAt,
        @Nullable String worker,
        Counts counts,
        @Nullable RowCounts rows,
        @Nullable Guarantee guarantee,
        @Nullable String error,
        List<String> outputs,
        List<String> preview,
        List<String> notices,
        @Nullable Progress progress) {

    public enum Status {
        PENDING,
        RUNNING,
        COMPLETED,
        FAILED,
        CANCELLED,
        /** A guard has tripped, and nothing is written until someone {@link Jobs#approve approves} it. */
        HELD;

        /** Whether nothing more happens to the job unless someone asks, as with one that is held. */
        public boolean hasEnded() {
            return this != PENDING && this != RUNNING;
        }
    }

    public Job {
        outputs = List.copyOf(outputs);
        preview = List.copyOf(preview);
        notices = List.copyOf(notices);
    }
}
