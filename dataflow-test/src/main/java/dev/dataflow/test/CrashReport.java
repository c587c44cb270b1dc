package dev.dataflow.test;

import dev.dataflow.Checkpoint;
import dev.dataflow.Guarantee;
import java.util.List;

/**
 * The crashes that a dataflow went through in a {@link CrashCheck}.
 *
 * @param guarantee what the dataflow's parts declare together, and what it was held to
 */
public record CrashReport(Guarantee guarantee, List<Crash> crashes) {
    /**
     * One crash, and what its last checkpoint said to do.
     *
     * @param moment such as "before commit 2"
     */
    public record Crash(String moment, Checkpoint.Recovery recovery) {}

    public CrashReport {
        crashes = List.copyOf(crashes);
    }

    /** The crashes after which the job would fail and wait for a person. Their outcome was not compared. */
    public List<Crash> leftToAPerson() {
        return crashes.stream()
                .filter(crash -> crash.recovery == Checkpoint.Recovery.MANUAL)
                .toList();
    }
}
