package dev.dataflow.internal.engine;

import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.Counts;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.internal.parts.PreparedWriters;
import java.util.Set;

/**
 * What a dataflow's parts together promise after a crash.
 *
 * @param ofOutput the guarantee of the writers and of the steps with effects, leaving the source aside
 * @param resumable whether a run can go on from a checkpoint at all, asked or unasked
 * @param publishesAtEnd whether some writer keeps nothing unless the run finishes
 */
public record CrashSafety(Guarantee ofOutput, boolean resumable, boolean publishesAtEnd) {

    /** A dry run leaves nothing behind. */
    static final CrashSafety DRY = new CrashSafety(Guarantee.ALL_OR_NOTHING, false, true);

    static CrashSafety of(DataflowPlan plan, RunContext context) throws Exception {
        Set<Guarantee> writers = new PreparedWriters(plan.writers()).guarantees(context);
        Guarantee weakest = Guarantee.weakest(writers);
        if (weakest == Guarantee.EXACTLY_ONCE && plan.reader().mayRepeat()) {
            weakest = Guarantee.AT_LEAST_ONCE;
        }
        boolean publishesAtEnd = writers.contains(Guarantee.ALL_OR_NOTHING);
        return new CrashSafety(
                plan.hasEffects() ? Guarantee.NEVER_RERUN : weakest,
                plan.reader().position() != null && !plan.keepsState() && !publishesAtEnd,
                publishesAtEnd);
    }

    public Guarantee guarantee() {
        return resumable || ofOutput == Guarantee.ALL_OR_NOTHING ? ofOutput : Guarantee.NEVER_RERUN;
    }

    /** What to do after a crash that follows a checkpoint with these counts, which has a position or has none. */
    public Recovery recovery(Counts counts, boolean hasPosition) {
        return switch (ofOutput) {
            case NEVER_RERUN -> Recovery.MANUAL;
            case ALL_OR_NOTHING -> Recovery.RESTART;
            case EXACTLY_ONCE, AT_LEAST_ONCE -> {
                if (hasPosition) {
                    yield Recovery.RESUME;
                }
                // A rejected item may have been taken by one writer before the next refused it.
                boolean nothingWritten = counts.written() + counts.rejected() == 0;
                yield nothingWritten ? Recovery.RESTART : Recovery.MANUAL;
            }
        };
    }
}
