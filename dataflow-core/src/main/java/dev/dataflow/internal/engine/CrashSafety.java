package dev.dataflow.internal.engine;

import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.Counts;
import dev.dataflow.Guarantee;
import dev.dataflow.Journal;
import dev.dataflow.ReaderTraits;
import dev.dataflow.WriterTraits;
import dev.dataflow.internal.commit.WriterPlan;
import dev.dataflow.internal.gather.Gathering;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;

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

    /** A run that has read its source to the end, and only has to apply what it has gathered. */
    public static final CrashSafety GATHERED = new CrashSafety(Guarantee.EXACTLY_ONCE, true, true);

    static CrashSafety of(DataflowPlan plan, List<WriterPlan> writers, Journal journal, Gathering gathering) {
        EnumSet<Guarantee> all = EnumSet.noneOf(Guarantee.class);
        boolean repeatsDoNoHarm = true;
        ReaderTraits<?> reader = plan.reader().traits();
        boolean readsOn = plan.reader().position() != null && !plan.keepsState();
        // Gathered rows are kept from one attempt to the next only if that alone makes each count once.
        boolean gathersOn = gathering.isAll() && readsOn && !reader.mayRepeat();
        for (WriterPlan writer : writers) {
            for (WriterTraits.Target target : writer.traits().targets()) {
                if (target.changeSets() != null) {
                    all.add(gathersOn ? Guarantee.EXACTLY_ONCE : Guarantee.ALL_OR_NOTHING);
                    continue;
                }
                // A writer that publishes at its end discards on abort what it has committed, so a resumed run would
                // lack that.
                boolean shared = target.dataSource() != null
                        && journal.shares(target.dataSource())
                        && target.guarantee() != Guarantee.ALL_OR_NOTHING;
                all.add(shared ? Guarantee.EXACTLY_ONCE : target.guarantee());
                repeatsDoNoHarm &=
                        target.guarantee() == Guarantee.AT_LEAST_ONCE || target.guarantee() == Guarantee.ALL_OR_NOTHING;
            }
        }
        boolean publishesAtEnd = all.contains(Guarantee.ALL_OR_NOTHING);
        // A file target must restart after a crash, which would repeat the rows that an insert has committed.
        if (plan.hasEffects() || reader.hasEffects() || (publishesAtEnd && !repeatsDoNoHarm)) {
            all.add(Guarantee.NEVER_RERUN);
        }
        all.add(reader.mayRepeat() ? Guarantee.AT_LEAST_ONCE : Guarantee.EXACTLY_ONCE);
        return new CrashSafety(Collections.max(all), readsOn && !publishesAtEnd, publishesAtEnd || gathersOn);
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
