package dev.dataflow.job;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rule that creates jobs of one type at its slots.
 *
 * @param options the jobs' options, as a JSON object
 * @param declared whether the application declares it, so that only its status can be changed here
 * @param lastRun the slot of its latest job
 * @param nextRun its next slot, which is in the past while it is due
 * @param nextRuns its next five slots
 * @param skipped how many missed slots got no job of their own
 */
public record Schedule(
        long id,
        String label,
        String type,
        String options,
        String frequency,
        ZoneId zone,
        Missed missed,
        boolean enabled,
        boolean declared,
        @Nullable Instant lastRun,
        Instant nextRun,
        List<Instant> nextRuns,
        long skipped) {

    /** What becomes of slots that passed while nothing ran the schedule. */
    public enum Missed {
        /** One job stands for all of them. */
        ONCE,
        /** They get no job. */
        SKIP,
        /** Each gets its own job, one after another. */
        ALL
    }

    public Schedule {
        nextRuns = List.copyOf(nextRuns);
    }
}
