package dev.dataflow.internal.commit;

import dev.dataflow.Counts;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.internal.DefaultMethod;
import dev.dataflow.internal.engine.DataflowPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells the batch after which a run has nothing left to do that could fail, so that the job may end in its transaction.
 * That saves a commit, and leaves no moment at which a crash finds the work done and the job still running.
 */
public final class LastBatch {
    private static final DefaultMethod READER_FINISH = new DefaultMethod(Reader.class, "finish");
    private static final DefaultMethod STEP_CLOSE = new DefaultMethod(Step.class, "close");
    private static final DefaultMethod WRITER_FINISH = new DefaultMethod(Writer.class, "finish");
    private static final DefaultMethod ACKNOWLEDGEMENT = new DefaultMethod(Position.class, "committed");

    private final DataflowPlan plan;
    private final @Nullable BulkLoad<?, ?> load;
    private final List<String> outputs;
    private volatile long sourceItems = -1;

    /** @param outputs those of the run, which are stored when it has ended */
    public LastBatch(DataflowPlan plan, @Nullable BulkLoad<?, ?> load, List<String> outputs) {
        this.outputs = outputs;
        this.plan = plan;
        this.load = load;
    }

    public void sourceEnded(long items) {
        sourceItems = items;
    }

    /** Whether it is the batch that leaves these counts and this position. */
    boolean reaches(Counts total, @Nullable Position position) {
        return total.read() == sourceItems
                && total.read() >= plan.limits().minItems()
                && total.rejected() == 0
                && outputs.isEmpty()
                && (position == null || ACKNOWLEDGEMENT.isInheritedBy(position))
                && READER_FINISH.isInheritedBy(plan.reader())
                && !plan.reader().traits().hasEffects()
                && plan.steps().stream().allMatch(step -> STEP_CLOSE.isInheritedBy(step.step()))
                && (load == null ? plan.writers().stream().allMatch(WRITER_FINISH::isInheritedBy) : load.isFinished());
    }
}
