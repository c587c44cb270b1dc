package dev.dataflow.internal.group;

import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.internal.Rereadable;
import dev.dataflow.internal.commit.WriterPlan;
import dev.dataflow.internal.engine.DataflowPlan;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.internal.engine.RunLimits;
import dev.dataflow.internal.engine.RunState;
import dev.dataflow.internal.engine.RunTicker;
import dev.dataflow.internal.engine.Stage;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds a source's first items back from all steps and writers, until it has given as many as {@code minItems} asks for. */
public final class MinItemsStage implements Stage, AutoCloseable {
    private final RunLimits limits;
    private final GroupSpool spool;
    private final Stage next;

    /** Those of a queue, whose reader holds them anyway. The text of each lists all messages before it, and so is not spooled. */
    private final @Nullable Deque<Position> positions;

    private long count;

    public MinItemsStage(DataflowPlan plan, RunTicker ticker, Stage next) {
        this.limits = plan.limits();
        this.positions = plan.reader().traits().mayRepeat() ? new ArrayDeque<>() : null;
        this.spool = new GroupSpool(ticker);
        this.next = next;
    }

    /**
     * Fails the run if a look ahead shows that the source is short.
     *
     * @return whether it is yet to be shown that it is not, so that this stage is needed
     */
    public static boolean isNeeded(DataflowPlan plan, List<WriterPlan> writers, RunState state) throws Exception {
        // An attempt that has committed anything had seen enough.
        if (plan.limits().minItems() <= 1
                || state.counts().read() > 0
                || (state.run().gathering.isAll() && !plan.hasEffects())
                || GroupedRun.storesNothingBeforeItsEnd(plan, writers, state)) {
            return false;
        }
        if (state.job().partition().isPresent()) {
            if (!looksAhead(plan, state)) {
                state.notice(
                        "minItems was not checked, since a partition of this source cannot see how long the whole is.");
            }
            return false;
        }
        return !state.isPartial() && !looksAhead(plan, state);
    }

    private static boolean looksAhead(DataflowPlan plan, RunState state) throws Exception {
        try (Reader<?> again = plan.reader() instanceof Rereadable<?> source ? source.reread(row -> true) : null) {
            if (again != null) {
                again.open(state.aside());
                long seen = 0;
                while (seen < plan.limits().minItems() && skip(again, state)) {
                    seen++;
                }
                plan.limits().checkEnough(seen);
            }
            return again != null;
        }
    }

    private static boolean skip(Reader<?> reader, RunState state) throws Exception {
        if (state.isStopping()) {
            throw new InterruptedException();
        }
        try {
            return reader.read() != null;
        } catch (RejectedItemException e) {
            return true;
        }
    }

    @Override
    public void accept(Outcome outcome) {
        if (++count < limits.minItems()) {
            if (positions != null && outcome.after != null) {
                positions.add(outcome.after);
                outcome.after = null;
            }
            spool.add(outcome);
            return;
        }
        if (count == limits.minItems()) {
            spool.release(next, held -> held.after = positions == null ? held.after : positions.poll());
        }
        next.accept(outcome);
    }

    /** The source has ended. */
    public void end() {
        limits.checkEnough(count);
    }

    @Override
    public void nudge() {
        next.nudge();
    }

    @Override
    public void drain() {
        next.drain();
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }
}
