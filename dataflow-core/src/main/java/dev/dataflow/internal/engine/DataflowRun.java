package dev.dataflow.internal.engine;

import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.RunFailedException;
import dev.dataflow.RunOptions;
import dev.dataflow.Step;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.commit.Batcher;
import dev.dataflow.internal.commit.CommitQueue;
import dev.dataflow.internal.commit.Committer;
import dev.dataflow.internal.commit.ItemKeys;
import dev.dataflow.internal.commit.ProgressRecorder;
import dev.dataflow.internal.parts.PreparedWriters;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt at a dataflow: opens its parts, moves the items, and ends each part whatever happens. */
public final class DataflowRun {
    private final DataflowPlan declared;
    private final DataflowPlan plan;
    private final RunOptions options;
    private final RunMeters meters;
    private final RunState state;
    private final PreparedWriters writers;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private boolean interrupted;

    public DataflowRun(DataflowPlan declared, RunOptions options, RunMeters meters) {
        this.meters = meters;
        this.declared = declared;
        this.plan = options.dryRun ? declared.dry() : declared;
        this.options = options;
        this.state = new RunState(options, plan.reader() instanceof ReplayReader);
        this.writers = new PreparedWriters(plan.writers());
    }

    public Result execute() {
        Exception failure = null;
        try {
            openAndRun();
        } catch (Exception e) {
            failure = e;
        } catch (OutOfMemoryError e) {
            failure = new DataflowException(
                    "The run ran out of memory, at item %d or shortly before. Look there for a very large value, and give Java more with -Xmx."
                            .formatted(meters.reader().items + 1),
                    e);
        } finally {
            closeAll();
        }
        if (failure == null) {
            return state.result(false);
        }
        boolean cutShort = interrupted || failure instanceof StageFailure || Faults.isInterruption(failure);
        String unrecorded = unrecordedEffects();
        if (state.isStopping() && cutShort) {
            if (!unrecorded.isEmpty()) {
                state.notice("The run was stopped." + unrecorded);
            }
            return state.result(true);
        }
        String message = interrupted ? "The run was interrupted." : Faults.describe(failure);
        throw new RunFailedException(message + unrecorded, failure, state.result(false), Faults.isTransient(failure));
    }

    /** Calls in flight, or a batch that a writer lost, had effects that no count shows. Whoever retries must know. */
    private String unrecordedEffects() {
        long committed = state.counts().read();
        return plan.steps().stream()
                .filter(step -> step.hasEffects() && meters.step(step.index()).reached > committed + 1)
                .map(step -> " ('%s' had already been called for items %d to %d, and a retry calls it for them again.)"
                        .formatted(step.name(), committed + 1, meters.step(step.index()).reached))
                .findFirst()
                .orElse("");
    }

    private void openAndRun() throws Exception {
        Reader<?> reader = plan.reader();
        opened.push(reader);
        state.targetColumns = new PreparedWriters(declared.writers()).columns();
        reader.open(state);
        state.header = plan.onlyFilters() ? reader.header() : null;

        CrashSafety safety = options.dryRun ? CrashSafety.DRY : CrashSafety.of(plan, state);
        if (state.resumeFrom().isPresent() && !safety.resumable()) {
            throw new DataflowException("The job has a checkpoint, but its dataflow can no longer resume from one."
                    + " Look at what it has written, then retry it from the start.");
        }
        ProgressRecorder ledger = new ProgressRecorder(plan, options.journal, safety, state);
        state.ledger = ledger;
        if (safety.ofOutput() == Guarantee.NEVER_RERUN) {
            ledger.confirm();
        }
        for (StepPlan step : plan.steps()) {
            step.step().open(state);
            opened.push(step.step()::close);
        }
        writers.prepare(state);
        opened.push(writers::abort);

        ledger.keys = options.journal.followsKeys() ? ItemKeys.of(plan) : null;
        if (plan.limits().isRetry() && ItemKeys.of(plan) == null) {
            throw new DataflowException("The dataflow no longer only upserts by key.");
        }
        moveItems(new Committer(plan, ledger, safety, meters), ledger.keys != null);
        finish(ledger, safety);
    }

    private void moveItems(Committer committer, boolean followsKeys) {
        RunTicker pulse = new RunTicker(options.stop, meters);
        opened.push(pulse);
        Step<Object, Object> ahead =
                plan.writers().size() == 1 ? plan.writers().get(0).conversionAhead() : null;
        CommitQueue commits = new CommitQueue(plan, committer);
        Batcher batcher = new Batcher(
                commits, new RejectionLimiter(plan.limits(), state.counts().rejected()), pulse);
        Stage first = chain(pulse, ahead == null ? batcher : new ConversionStage(plan, ahead, meters, batcher));
        opened.push(first::close);
        try {
            new SourceStage(plan, pulse, first, followsKeys)
                    .feed(state.start.counts().read(), options.limit);
        } catch (StageFailure failure) {
            interrupted = Thread.interrupted();
            try {
                salvage(failure, batcher, commits);
            } catch (StageFailure another) {
                failure.addSuppressed(another);
                batcher.drain();
            }
            throw failure;
        }
    }

    /**
     * Commits the items before a failure or a stop, where that is of use. A failed run without effects commits no more:
     * if a small file is bad, nothing of it is written, and the mended file can simply be run again.
     */
    private void salvage(StageFailure failure, Batcher batcher, CommitQueue commits) {
        if (plan.hasEffects() && !interrupted) {
            failure.downstream.drain();
        } else if (plan.hasEffects() || state.isStopping()) {
            batcher.drain();
        } else {
            commits.awaitAll();
        }
    }

    private Stage chain(RunTicker pulse, Stage last) {
        Stage next = last;

        List<StepPlan> steps = plan.steps();
        for (int i = steps.size() - 1; i >= 0; i--) {
            StepPlan step = steps.get(i);
            StepStage direct = new StepStage(step, pulse, !plan.hasEffects(), next);
            if (step.shape() == StepPlan.Shape.BATCH) {
                next = new BatchStepStage(step, pulse, direct);
            } else {
                next = step.scale() > 0 ? new ScaledStage(step, pulse, direct, next) : direct;
            }
        }
        return next;
    }

    private void finish(ProgressRecorder ledger, CrashSafety safety) throws Exception {
        if (safety.publishesAtEnd()) {
            ledger.confirm();
        }
        if (!state.isPartial()) {
            plan.limits().checkEnough(ledger.counts().read());
        }
        RejectionLimiter.checkAtEnd(
                plan.limits(),
                ledger.counts(),
                state.job().partition().isPresent() || ledger.rejectedOnlyEarlyRows(),
                firstOf(ledger.firstRejections()));
        long start = System.nanoTime();
        writers.finish();
        meters.addToWriters(System.nanoTime() - start);
        if (options.dryRun) {
            state.notice("dry run", dryOutcome(ledger.preview.count()));
        } else if (!state.isPartial()) {
            plan.reader().finish();
        }
    }

    private String dryOutcome(long items) {
        String fate = declared.hasEffects()
                ? "go on to '%s', which has effects. Nothing from there on was checked"
                        .formatted(declared.steps().get(plan.steps().size()).name())
                : "be written, unless the target itself refuses some, as for a repeated key";
        return "Dry run: %d item%s would %s. Here they count as filtered."
                .formatted(items, items == 1 ? "" : "s", fate);
    }

    private static @Nullable Rejection firstOf(List<Rejection> rejections) {
        return rejections.isEmpty() ? null : rejections.get(0);
    }

    private void closeAll() {
        // With the flag set, files and pools would refuse to do their cleaning up.
        interrupted |= Thread.interrupted();
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                state.job().log().warn("A part of the dataflow could not be closed: {}", Faults.describe(e));
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
