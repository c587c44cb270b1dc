package dev.dataflow.runtime.internal.schedule;

import dev.dataflow.job.Schedule.Missed;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for a schedule that is due, which of its times gets a job, how many are skipped, and which is next.
 *
 * @param run the slot that gets a job now, if any
 * @param skipped how many slots are passed over, counted up to 10,000
 * @param next the slot to look at next, which has come already while a schedule catches up
 */
record DueSlot(@Nullable Instant run, long skipped, Instant next) {
    private static final int MOST_COUNTED = 10_000;

    static DueSlot of(Slots slots, Instant due, Instant now, Missed missed, CatchUpLimits catchUp) {
        Instant latest = slots.lastUntil(now, due);
        Instant chosen = missed == Missed.ALL ? oldestWithin(catchUp.mostSlots(), latest, due, slots) : latest;
        long skipped =
                slots.from(due).limit(MOST_COUNTED).takeWhile(chosen::isAfter).count();
        return missed == Missed.SKIP && latest.plus(catchUp.grace()).isBefore(now)
                ? new DueSlot(null, skipped + 1, slots.after(chosen))
                : new DueSlot(chosen, skipped, slots.after(chosen));
    }

    private static Instant oldestWithin(int most, Instant latest, Instant due, Slots slots) {
        if (slots.from(due).limit(most).anyMatch(latest::equals)) {
            return due;
        }
        Instant oldest = latest;
        for (int found = 1; found < most; found++) {
            oldest = slots.lastUntil(oldest.minusSeconds(1), due);
        }
        return oldest;
    }
}
