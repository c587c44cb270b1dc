package dev.dataflow.internal.group;

import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.Reader;
import dev.dataflow.RunContext;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.FilePosition;
import dev.dataflow.internal.Rereadable;
import dev.dataflow.internal.commit.WriterPlan;
import dev.dataflow.internal.engine.DataflowPlan;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.internal.engine.RunMeters;
import dev.dataflow.internal.engine.RunState;
import dev.dataflow.internal.engine.RunTicker;
import dev.dataflow.internal.engine.SourceStage;
import dev.dataflow.internal.engine.Stage;
import java.io.IOException;
import java.util.List;

/** Chooses how a run makes sure that no key comes again before it stores a group, and owns the temporary files for that. */
public final class GroupedRun implements AutoCloseable {
    private static final Stage NOWHERE = new Stage() {
        @Override
        public void accept(Outcome outcome) {}

        @Override
        public void nudge() {}

        @Override
        public void drain() {}
    };

    private final DataflowPlan plan;
    private final Grouping grouping;
    private final RunState state;

    private final long allowed;
    private final RepeatedKeys keys;
    private final GroupSpool spool;

    public GroupedRun(DataflowPlan plan, Grouping grouping, RunState state, RunTicker ticker, long limit) {
        this.plan = plan;
        this.grouping = grouping;
        this.state = state;

        this.allowed = limit - state.counts().read();
        this.keys = new RepeatedKeys(plan.replay() != null);
        this.spool = new GroupSpool(ticker);
    }

    /** The stage that groups lines for the given one. The reader is open, and has given nothing yet. */
    public GroupStage open(List<WriterPlan> writers, Stage next) {
        if (plan.reader().traits().mayRepeat()) {
            throw new DataflowException(
                    "'%s' may give a line twice and ends wherever its job does, so its lines cannot be grouped. Send each group as one message, or load the lines into a table first."
                            .formatted(plan.reader().traits().name()));
        }
        if (storesNothingBeforeItsEnd(plan, writers, state)) {
            return new GroupStage(plan, state, allowed, keys, null, next);
        }
        if (wasChecked() || scan()) {
            return new GroupStage(plan, state, allowed, null, null, next);
        }
        return new GroupStage(plan, state, allowed, keys, spool, next);
    }

    static boolean storesNothingBeforeItsEnd(DataflowPlan plan, List<WriterPlan> writers, RunState state) {
        return state.isDryRun()
                || (!plan.hasEffects()
                        && writers.stream()
                                .flatMap(writer -> writer.traits().targets().stream())
                                .allMatch(target -> target.guarantee() == Guarantee.ALL_OR_NOTHING));
    }

    /** Whether an earlier attempt has committed groups of the same files, which it did only once it had checked them all. */
    private boolean wasChecked() {
        return state.counts().read() > 0
                && state.settled(KeyColumns.DECISION).isPresent()
                && plan.reader().position() instanceof FilePosition place
                && !place.standsAlone();
    }

    /** Reads the source through for its keys. Returns false if it cannot be read twice, or steps would have to run twice. */
    private boolean scan() {
        RunContext aside = state.aside();
        Reader<?> again = grouping.step() == 0 && plan.reader() instanceof Rereadable<?> source
                ? source.reread(grouping.fields().isEmpty() ? row -> false : new SameKeyCells(aside))
                : null;
        if (again == null) {
            return false;
        }
        DataflowPlan scan = new DataflowPlan(again, null, plan.steps(), List.of(), plan.limits(), null, grouping);
        try (again;
                RunTicker own = new RunTicker(state::isStopping, new RunMeters(scan))) {
            again.open(aside);
            GroupStage stage = new GroupStage(scan, aside, 0, keys, null, NOWHERE);
            new SourceStage(scan, own, stage, false).feed(0, position -> true, items -> {});
            stage.end();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new DataflowException(Faults.describe(e), e);
        }
        aside.settled(KeyColumns.DECISION).ifPresent(columns -> state.settle(KeyColumns.DECISION, () -> columns));
        return true;
    }

    @Override
    public void close() throws IOException {
        try (keys) {
            spool.close();
        }
    }
}
