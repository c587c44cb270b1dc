package dev.dataflow.runtime.internal.schedule;

import dev.dataflow.DataflowException;
import java.time.Duration;

/**
 * Limits on how a schedule catches up on the runs that it has missed.
 *
 * @param grace how late a slot may be noticed before the policy {@code skip} counts it as missed
 * @param mostSlots how many of the latest missed slots the policy {@code all} runs
 */
public record CatchUpLimits(Duration grace, int mostSlots) {
    public static final CatchUpLimits DEFAULT = new CatchUpLimits(Duration.ofMinutes(15), 100);

    public CatchUpLimits {
        if (grace.isNegative() || mostSlots < 1) {
            throw new DataflowException(
                    "dataflow.missed-slots has a grace of %s and a max-catch-up of %d. Give 0s or more, and 1 or more."
                            .formatted(grace, mostSlots));
        }
    }
}
