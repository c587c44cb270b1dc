package dev.dataflow.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.Reader;
import dev.dataflow.Result;
import dev.dataflow.RunFailedException;
import dev.dataflow.RunHeldException;
import dev.dataflow.RunOptions;
import dev.dataflow.UsageException;
import dev.dataflow.Writer;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.FilePosition;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.Batcher;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.internal.commit.CommitQueue;
import dev.dataflow.internal.commit.Committer;
import dev.dataflow.internal.commit.ItemKeys;
import dev.dataflow.internal.commit.LastBatch;
import dev.dataflow.internal.commit.ProgressRecorder;
import dev.dataflow.internal.commit.WriterPlan;
import dev.dataflow.internal.gather.Conclusion;
import dev.dataflow.internal.gather.Gathering;
import dev.dataflow.internal.group.GroupStage;
import dev.dataflow.internal.group.GroupedRun;
import dev.dataflow.internal.group.Grouping;
import dev.dataflow.internal.group.MinItemsStage;
import dev.dataflow.internal.parts.CompositeWriter;
import dev.dataflow.internal.parts.PartLock;
import dev.dataflow.internal.parts.PreparedWriters;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** One attempt at a dataflow: opens its parts, moves the items, and ends each part whatever happens. */
public final class DataflowRun {
    private final DataflowPlan declared;
    private final DataflowPlan plan;
    private final RunOptions options;
    private final RunMeters meters;
    private final RunState state;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private @Nullable Conclusion conclusion;
    private @Nullable LastBatch lastBatch;
    private Optional<String> held = Optional.empty();
    private boolean interrupted;

    public DataflowRun(DataflowPlan declared, RunOptions options, RunMeters meters) {
        this.meters = meters;
        this.declared = declared;
        this.plan = options.dryRun() ? declared.dry() : declared;
        this.options = options;
        this.state = RunState.of(options, plan.replay() != null);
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
        if (failure == null && held.isPresent()) {
            throw new RunHeldException(held.get(), state.result(false));
        }
        if (failure == null) {
            return state.result(false);
        }
        boolean cutShort = interrupted || failure instanceof StageFailure || Faults.isInterruption(failure);
        abandon(interrupted || state.isStopping() || Faults.isTransient(failure) || plan.hasEffects());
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
        if (plan.grouping() != null && state.job().partition().isPresent()) {
            throw new DataflowException(
                    "A dataflow that groups lines cannot run in partitions: a cut could fall inside a group, and no partition would see a key that comes again in another. Run it without partitions.");
        }
        Reader<?> reader = plan.reader();
        lock().acquire(reader);
        opened.push(reader);
        List<WriterPlan> writers = describeWriters();
        if (Conclusion.isGathered(state)) {
            concludeOnly(writers);
            return;
        }
        Gathering gathering = state.run().gathering;
        if (gathering.syncs() && !state.isPartial() && reader.traits().mayRepeat()) {
            throw new UsageException(
                    "'%s' gives only what has arrived since the last job, so a sync would take all other rows for missing. Upsert instead."
                            .formatted(reader.traits().name()));
        }
        if (reader.traits().hasEffects() && !options.dryRun()) {
            state.forbidRerun();
        }
        reader.open(state);
        if (gathering.isIdle() && reader.position() instanceof FilePosition) {
            // The folder is the whole source, so no table need be looked at.
            checkEnough(0);
            return;
        }
        state.run().header = plan.onlyFilters() ? reader.traits().header() : null;

        CrashSafety safety =
                options.dryRun() ? CrashSafety.DRY : CrashSafety.of(plan, writers, options.journal(), gathering);
        if (state.resumeFrom().isPresent() && !safety.resumable()) {
            throw new DataflowException("The job has a checkpoint, but its dataflow can no longer resume from one."
                    + " Look at what it has written, then retry it from the start.");
        }
        ProgressRecorder recorder = record(safety);
        if (safety.ofOutput() == Guarantee.NEVER_RERUN) {
            recorder.confirm();
        }
        for (StepPlan step : plan.steps()) {
            lock().acquire(step.step());
            step.step().open(state);
            opened.push(step.step()::close);
        }
        PreparedWriters prepared = prepare(writers);
        recorder.keys = options.journal().followsKeys() ? ItemKeys.of(plan, writers) : null;
        if (plan.isRetry() && ItemKeys.of(plan, writers) == null) {
            throw new DataflowException("The dataflow no longer only upserts by key.");
        }
        moveItems(writers, recorder, safety, MinItemsStage.isNeeded(plan, writers, state));
        finish(prepared, recorder, safety);
    }

    private ProgressRecorder record(CrashSafety safety) {
        ProgressRecorder recorder = new ProgressRecorder(plan, options.journal(), safety, state);
        state.run().recorder = recorder;
        conclusion = state.run().gathering.writes() == 0 ? null : new Conclusion(state, plan.limits(), recorder);
        return recorder;
    }

    private PreparedWriters prepare(List<WriterPlan> writers) throws Exception {
        PreparedWriters prepared =
                new PreparedWriters(writers.stream().map(WriterPlan::writer).toList());
        prepared.prepare(state);
        opened.push(prepared::abort);
        return prepared;
    }

    /** For a job whose rows an earlier attempt has gathered. Its source may be gone by now. */
    private void concludeOnly(List<WriterPlan> writers) throws Exception {
        if (!state.run().gathering.isAll()) {
            throw new DataflowException(
                    "The job has gathered its rows, but its dataflow now has other writers. Retry it from the start.");
        }
        record(CrashSafety.GATHERED);
        PreparedWriters prepared = prepare(writers);
        if (Conclusion.isDone(state)) {
            requireNonNull(conclusion).end(/* held= */ false);
        } else {
            conclude(prepared);
        }
        if (held.isEmpty()
                && !state.isPartial()
                && !state.resumeFrom().orElseThrow().equals(Conclusion.NO_POSITION)) {
            try {
                plan.reader().open(state);
                plan.reader().finish();
            } catch (IOException | SQLException | RuntimeException e) {
                state.job().log().info("The source was not told that it has been read: {}", Faults.describe(e));
            }
        }
    }

    /** Applies or holds what writers have gathered, and only then lets the others publish. */
    private void conclude(PreparedWriters writers) throws Exception {
        long start = System.nanoTime();
        if (conclusion != null) {
            held = conclusion.reach();
            conclusion.end(held.isPresent());
        }
        if (held.isEmpty()) {
            writers.finish();
        }
        meters.addToWriters(System.nanoTime() - start);
    }

    private void abandon(boolean mayGoOn) {
        boolean flagged = Thread.interrupted();
        try {
            if (conclusion != null) {
                conclusion.abandon(mayGoOn);
            }
        } catch (Exception e) {
            state.job()
                    .log()
                    .warn(
                            "The gathered rows could not be dropped, and are left to a later job: {}",
                            Faults.describe(e));
        }
        if (flagged) {
            Thread.currentThread().interrupt();
        }
    }

    private PartLock lock() {
        PartLock lock = new PartLock();
        opened.push(lock);
        return lock;
    }

    /** The writers that will be given items: in a dry run their stand-ins, or none if it stops at a step. */
    private List<WriterPlan> describeWriters() throws Exception {
        List<WriterPlan> writers = WriterPlan.of(plan.writers());
        Set<String> columns = new LinkedHashSet<>();
        List<Writer<Object>> standIns = new ArrayList<>();
        for (WriterPlan writer : writers) {
            meters.writer(writer.index()).name = writer.name();
            columns.addAll(writer.traits().columns());
            if (options.dryRun() && !declared.hasEffects()) {
                standIns.add(CompositeWriter.standInFor(writer.traits()));
            }
        }
        state.run().targetColumns = List.copyOf(columns);
        List<WriterPlan> running = options.dryRun() ? WriterPlan.of(standIns) : writers;
        state.run().gathering.expect(writers, running, plan.steps());
        return running;
    }

    private void moveItems(
            List<WriterPlan> writers, ProgressRecorder recorder, CrashSafety safety, boolean mayBeShort) {
        RunTicker ticker = new RunTicker(options.stop(), meters);
        opened.push(ticker);
        RowPacker packer = new RowPacker();
        // A dry run shows its items, and so has no load convert them.
        @SuppressWarnings("unchecked") // It is given only what it has converted itself.
        BulkLoad<Object, Object> load = writers.size() == 1 && !options.dryRun()
                ? (BulkLoad<Object, Object>) BulkLoad.of(writers.get(0).writer(), packer)
                : null;
        if (conclusion == null && plan.grouping() == null && !safety.publishesAtEnd()) {
            lastBatch = new LastBatch(plan, load, state.run().outputs);
            recorder.lastBatch = lastBatch;
        }
        Committer committer = new Committer(plan, writers, load, recorder, meters);
        CommitQueue commits = new CommitQueue(committer, meters.reader().name);
        opened.push(commits);
        Batcher batcher = new Batcher(
                commits, new RejectionLimiter(plan.limits(), state.counts().rejected()), ticker, state.counts());
        Stage last = load == null
                ? batcher
                : new ConversionStage(load, packer, committer.firstWriter(), meters.writer(0), batcher);
        Grouping grouping = plan.grouping();
        int steps = plan.steps().size();

        long limit = options.limit();
        try {
            if (grouping == null) {
                feed(
                        chain(0, steps, ticker, last),
                        ticker,
                        recorder.keys != null,
                        mayBeShort,
                        position -> position <= limit);
            } else {
                GroupedRun groups = new GroupedRun(plan, grouping, state, ticker, limit);
                opened.push(groups);
                GroupStage stage = groups.open(writers, chain(grouping.step(), steps, ticker, last));
                feed(
                        chain(0, grouping.step(), ticker, stage),
                        ticker,
                        false,
                        mayBeShort,
                        position -> stage.wantsMore());
                stage.end();
            }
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

    private void feed(Stage first, RunTicker ticker, boolean followsKeys, boolean mayBeShort, LongPredicate wanted) {
        MinItemsStage gate = mayBeShort ? new MinItemsStage(plan, ticker, first) : null;
        if (gate != null) {
            opened.push(gate);
        }
        new SourceStage(plan, ticker, gate == null ? first : gate, followsKeys)
                .feed(
                        state.run().start.counts().read(),
                        wanted,
                        lastBatch == null ? items -> {} : lastBatch::sourceEnded);
        if (gate != null) {
            gate.end();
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

    /** Links the steps from one index up to another. */
    private Stage chain(int from, int to, RunTicker ticker, Stage last) {
        Stage next = last;

        List<StepPlan> steps = plan.steps();
        for (int i = to - 1; i >= from; i--) {
            StepPlan step = steps.get(i);
            StepStage direct = new StepStage(step, ticker, !plan.hasEffects(), next);
            if (step.shape() == StepPlan.Shape.BATCH) {
                next = new BatchStepStage(step, ticker, direct);
            } else if (step.scale() > 0) {
                ScaledStage scaled = new ScaledStage(step, ticker, direct, next);
                opened.push(scaled.threads);
                next = scaled;
            } else {
                next = direct;
            }
        }
        return next;
    }

    private void finish(PreparedWriters writers, ProgressRecorder recorder, CrashSafety safety) throws Exception {
        if (safety.publishesAtEnd()) {
            recorder.confirm();
        }
        checkEnough(recorder.counts().read());
        if (state.run().gathering.isIdle() && recorder.counts().read() == 0) {
            requireNonNull(conclusion).end(/* held= */ false);
            return;
        }
        RejectionLimiter.checkAtEnd(
                plan.limits(),
                recorder.counts(),
                state.job().partition().isPresent() || plan.isRetry() || recorder.rejectedOnlyEarlyRows(),
                recorder.firstRejections());
        conclude(writers);
        if (options.dryRun()) {
            state.notice("dry run", dryOutcome(recorder.previewed()));
        } else if (held.isPresent() && plan.reader().traits().mayRepeat()) {
            state.notice(
                    "The items stay in '%s', and the next job reads them again, even if this one is approved. To write them once, cancel it and mend the cause."
                            .formatted(plan.reader().traits().name()));
        } else if (held.isEmpty() && !state.isPartial()) {
            plan.reader().finish();
        }
    }

    private void checkEnough(long read) {
        // To leave out its effects, a reader may have to leave out its items too, as staging does.
        boolean mayBeCutShort = options.dryRun() && plan.reader().traits().hasEffects();
        if (!state.isPartial() && !mayBeCutShort) {
            plan.limits().checkEnough(read);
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
