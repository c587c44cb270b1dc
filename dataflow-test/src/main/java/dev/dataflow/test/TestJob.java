package dev.dataflow.test;

import dev.dataflow.ChangeSet;
import dev.dataflow.Checkpoint;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.RunFailedException;
import dev.dataflow.RunHeldException;
import dev.dataflow.RunOptions;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.test.internal.CrashingJournal;
import dev.dataflow.test.internal.SimulatedJob;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs a dataflow type in a test, with no application and no job tables. It runs on the caller's thread, and is never split into
 * partitions. Each method that sets something returns a changed copy, and a job can be run any number of times.
 */
public final class TestJob {
    /** Builds a dataflow anew for each attempt, as a type does. */
    @FunctionalInterface
    public interface DataflowFactory {
        Dataflow build(JobContext job) throws Exception;
    }

    private final DataflowFactory factory;
    private final Map<String, String> secrets = new HashMap<>();
    private final Map<Class<?>, Object> beans = new HashMap<>();
    private @Nullable DataSource dataSource;
    private JobContext times = JobContext.standalone();
    private @Nullable ZonedDateTime previousSlot;
    private @Nullable String watermark;
    private long limit = Long.MAX_VALUE;
    private boolean dryRun;
    private int batchSize;

    private TestJob(DataflowFactory factory) {
        this.factory = factory;
    }

    /** The type with the defaults of its options. */
    public static TestJob of(DataflowType<?> type) {
        return of(type, "{}");
    }

    public static <O> TestJob of(DataflowType<O> type, O options) {
        return building(job -> type.build(options, job));
    }

    /**
     * The type with its options as JSON, which is read as a real job's is.
     *
     * @throws UsageException if an option is unknown, missing or wrong
     */
    public static TestJob of(DataflowType<?> type, String options) {
        return building(DataflowTypes.of(List.of(type)).all().get(0).with(options)::build);
    }

    /** A dataflow that has no type. */
    public static TestJob building(DataflowFactory factory) {
        return new TestJob(factory);
    }

    /** Makes this {@link JobContext#dataSource}. Rows written to it commit with the checkpoint, as on the job store's. */
    public TestJob on(DataSource other) {
        return with(copy -> copy.dataSource = other);
    }

    /** Sets the slot and its zone; by default the time at which this job was made. */
    public TestJob withSlot(ZonedDateTime slot) {
        return with(copy -> copy.times = JobContext.standalone(slot));
    }

    public TestJob withPreviousSlot(ZonedDateTime slot) {
        return with(copy -> copy.previousSlot = slot);
    }

    public TestJob withSecret(String name, String value) {
        return with(copy -> copy.secrets.put(name, value));
    }

    /** Sets what {@link JobContext#bean} gives for a type, such as the {@code jakarta.validation.Validator} to use. */
    public <B> TestJob withBean(Class<B> type, B bean) {
        return with(copy -> copy.beans.put(type, bean));
    }

    /** Sets the value that an earlier job left. */
    public TestJob withWatermark(String value) {
        return with(copy -> copy.watermark = value);
    }

    /** See {@link RunOptions#withLimit}. */
    public TestJob withLimit(long items) {
        return with(copy -> copy.limit = items);
    }

    /** See {@link RunOptions#withDryRun}. */
    public TestJob withDryRun() {
        return with(copy -> copy.dryRun = true);
    }

    /** Commits after at most this many items, whatever the dataflow says. */
    public TestJob withBatchSize(int items) {
        if (items < 1) {
            throw new IllegalArgumentException(
                    "A batch of %d items would hold nothing. Give 1 or more.".formatted(items));
        }
        return with(copy -> copy.batchSize = items);
    }

    /**
     * @throws RunFailedException if the run fails; rejected items alone do not fail it
     * @throws RunHeldException if a guard holds its changes back
     */
    public TestRun run() throws Exception {
        return attempt(start(Checkpoint.START));
    }

    /**
     * Runs a job that a guard is expected to hold.
     *
     * @throws AssertionError if none does
     */
    public HeldRun runUntilHeld() throws Exception {
        SimulatedJob job = start(Checkpoint.START);
        try {
            throw new AssertionError("No guard held the job. It ended with %s."
                    .formatted(attempt(job).rows()));
        } catch (RunHeldException e) {
            return new HeldRun(this, job, String.valueOf(e.getMessage()));
        }
    }

    /** Replays the rejections of an earlier run in place of the source. */
    public TestRun replay(TestRun earlier) throws Exception {
        return replay(earlier, earlier.rejections());
    }

    /** Replays these rejections of an earlier run, which may have been {@link Rejection#withItem corrected}. */
    public TestRun replay(TestRun earlier, List<Rejection> rejections) throws Exception {
        SimulatedJob job = start(Checkpoint.inheriting(earlier.checkpoint().settled()));
        return attempt(job, factory.build(job).replaying(rejections.iterator()), /* partial= */ true);
    }

    boolean hasBatchSize() {
        return batchSize > 0;
    }

    SimulatedJob start(Checkpoint first) {
        return new SimulatedJob(new CrashingJournal(first, dataSource), times, previousSlot, secrets, beans, watermark);
    }

    List<ChangeSet> changeSets(SimulatedJob job) throws Exception {
        return factory.build(job).changeSets(job.id(), job.slot().toInstant());
    }

    TestRun attempt(SimulatedJob job) throws Exception {
        return attempt(job, factory.build(job), limit != Long.MAX_VALUE);
    }

    private TestRun attempt(SimulatedJob job, Dataflow dataflow, boolean partial) {
        CrashingJournal journal = job.journal();
        RunOptions options = RunOptions.of(job).withJournal(journal).withLimit(limit);
        Result result = (hasBatchSize() ? dataflow.withBatchSize(batchSize) : dataflow)
                .run(dryRun ? options.withDryRun() : options);
        return new TestRun(
                result.counts(),
                result.rows(),
                journal.rejections(),
                result.outputs(),
                result.preview(),
                result.notices(),
                partial || dryRun ? job.watermark().get() : job.watermarkLeft(),
                journal.last());
    }

    /** Runs the job until the crash, and says whether it got that far. */
    boolean attemptUntilCrash(SimulatedJob job) throws Exception {
        try {
            attempt(job);
        } catch (CrashingJournal.SimulatedCrash | RunFailedException e) {
            if (!job.journal().hasCrashed()) {
                throw e;
            }
        }
        return job.journal().hasCrashed();
    }

    private TestJob with(Consumer<TestJob> change) {
        TestJob copy = new TestJob(factory);
        copy.secrets.putAll(secrets);
        copy.beans.putAll(beans);
        copy.dataSource = dataSource;
        copy.times = times;
        copy.previousSlot = previousSlot;
        copy.watermark = watermark;
        copy.limit = limit;
        copy.dryRun = dryRun;
        copy.batchSize = batchSize;
        change.accept(copy);
        return copy;
    }
}
