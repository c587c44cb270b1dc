package dev.dataflow.schedule;

import dev.dataflow.job.Schedule.Missed;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * What to do about a schedule whose next slot has come.
 *
 * @param run the slots that get a job, in order
 * @param skipped how many slots get none, counted up to 10,000
 * @param next the first slot that has not come yet
 */
record DueSlots(List<Instant> run, long skipped, Instant next) {
    private static final int MOST_COUNTED = 10_000;

    /**
     * @param grace how late a slot may be noticed and still not count as missed
     * @param maxCatchUp the most jobs that one look may create; the latest slots get them
     */
    static DueSlots of(Slots slots, Instant due, Instant now, Missed missed, Duration grace, int maxCatchUp) {
        Instant latest = slots.lastUntil(now, due);
        long passed = slots.from(due)
                .limit(MOST_COUNTED + (long) maxCatchUp)
                .takeWhile(slot -> !slot.isAfter(latest))
                .count();
        List<Instant> run = switch (missed) {
            case ONCE -> List.of(latest);
            case SKIP -> latest.plus(grace).isBefore(now) ? List.of() : List.of(latest);
            case ALL -> backFrom(latest, due, slots, maxCatchUp);
        };
        return new DueSlots(run, Math.min(passed - run.size(), MOST_COUNTED), slots.after(latest));
    }

    private static List<Instant> backFrom(Instant latest, Instant due, Slots slots, int most) {
        Deque<Instant> found = new ArrayDeque<>(List.of(latest));
        while (found.size() < most && found.getFirst().isAfter(due)) {
            found.addFirst(slots.lastUntil(found.getFirst().minusSeconds(1), due));
        }
        return List.copyOf(found);
    }
}
