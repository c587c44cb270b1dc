package dev.dataflow;

import dev.dataflow.internal.Faults;
import dev.dataflow.internal.commit.WriterPlan;
import dev.dataflow.internal.engine.DataflowPlan;
import dev.dataflow.internal.engine.DataflowRun;
import dev.dataflow.internal.engine.RunMeters;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/** A reader, its steps and its writers, ready to run once. {@link DataflowBuilder} makes one. */
public final class Dataflow {
    private final DataflowPlan plan;
    private final RunMeters meters;
    private final AtomicBoolean started = new AtomicBoolean();

    Dataflow(DataflowPlan plan) {
        this.plan = plan;
        this.meters = new RunMeters(plan);
    }

    /**
     * Runs on this thread, outside the job store.
     *
     * @throws RunFailedException if the run fails; rejected items alone do not fail it
     * @throws RunHeldException if a guard holds its changes back
     */
    public Result run() {
        return run(RunOptions.defaults());
    }

    /**
     * Runs on this thread.
     *
     * @throws RunFailedException if the run fails; rejected items alone do not fail it
     * @throws RunHeldException if a guard holds its changes back
     */
    public Result run(RunOptions options) {
        if (started.getAndSet(true)) {
            throw new IllegalStateException("This dataflow has already run, and its reader is spent. Build a new one.");
        }
        return new DataflowRun(plan, options, meters).execute();
    }

    /** The change sets that a job of this dataflow has left, oldest first. It looks at the writers' tables, and does not run. */
    public List<ChangeSet> changeSets(long jobId, Instant slot) {
        try {
            return WriterPlan.of(plan.writers()).stream()
                    .flatMap(writer -> writer.traits().targets().stream())
                    .map(WriterTraits.Target::changeSets)
                    .filter(Objects::nonNull)
                    .flatMap(finder -> finder.of(jobId, slot).stream())
                    .distinct()
                    .toList();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new DataflowException(Faults.describe(e), e);
        }
    }

    /** How the run is getting on, or how it went. Any thread may ask at any time. */
    public Progress progress() {
        return meters.snapshot();
    }

    /**
     * This dataflow with rejections of an earlier run in place of its source. Each goes through the steps again, but
     * only to where it had not been written. It is a partial run, and resumes if given the same rejections again.
     */
    public Dataflow replaying(Iterator<Rejection> rejections) {
        return new Dataflow(plan.replaying(rejections, /* retry= */ false));
    }

    /**
     * As {@link #replaying}, for rows that lacked their parent and may still: no number of rejections fails the run. It
     * fails before it writes unless every writer has {@link WriterTraits#upsertKeys keys} and no step has effects.
     */
    public Dataflow retrying(Iterator<Rejection> rejections) {
        return new Dataflow(plan.replaying(rejections, /* retry= */ true));
    }

    /** This dataflow with another {@link DataflowBuilder#batchSize batch size}, so that a test can have few items commit often. */
    public Dataflow withBatchSize(int items) {
        return new Dataflow(plan.withLimits(plan.limits().withBatchSize(items)));
    }
}
