package dev.dataflow.internal.engine;

import dev.dataflow.Checkpoint;
import dev.dataflow.Checkpoint.Recovery;
import dev.dataflow.Counts;
import dev.dataflow.Decision;
import dev.dataflow.Guarantee;
import dev.dataflow.Header;
import dev.dataflow.JobContext;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.RunContext;
import dev.dataflow.RunOptions;
import dev.dataflow.internal.Notices;
import dev.dataflow.internal.commit.ProgressRecorder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The engine's {@link RunContext}: the header, decisions, notices and outputs that a run shares with its parts. The run
 * fills it in as they open.
 */
public final class RunState implements RunContext {
    public final Checkpoint start;
    public final Map<String, String> settled;
    volatile List<String> targetColumns = List.of();
    volatile @Nullable Header header;
    volatile @Nullable ProgressRecorder recorder;

    /** This one, or that of which it is a view for an inner part. */
    private final RunState run;

    private final RunOptions options;
    private final boolean partial;
    private final List<String> outputs;
    private final Notices notices;
    private final JobContext job;
    private final @Nullable String resumeFrom;
    private final @Nullable Supplier<Optional<Header>> innerHeader;

    RunState(RunOptions options, boolean replay) {
        this.run = this;
        this.options = options;
        this.partial = replay
                || options.limit() != Long.MAX_VALUE
                || options.job().partition().isPresent();
        this.start = options.journal().start();
        this.settled = new ConcurrentHashMap<>(start.settled());
        this.outputs = new CopyOnWriteArrayList<>();
        this.notices = new Notices();
        this.job = options.job();
        this.resumeFrom = start.position();
        this.innerHeader = null;
    }

    private RunState(
            RunState run,
            JobContext job,
            @Nullable String resumeFrom,
            @Nullable Supplier<Optional<Header>> innerHeader) {
        this.run = run;
        this.options = run.options;
        this.partial = run.partial;
        this.start = run.start;
        this.settled = run.settled;
        this.outputs = run.outputs;
        this.notices = run.notices;
        this.job = job;
        this.resumeFrom = resumeFrom;
        this.innerHeader = innerHeader;
    }

    @Override
    public RunContext fromStart() {
        return new RunState(run, job, null, innerHeader);
    }

    @Override
    public RunContext withHeader(Supplier<Optional<Header>> other) {
        return new RunState(run, job, resumeFrom, other);
    }

    @Override
    public RunContext withJob(JobContext other) {
        return new RunState(run, other, resumeFrom, innerHeader);
    }

    @Override
    public JobContext job() {
        return job;
    }

    @Override
    public Optional<String> resumeFrom() {
        return Optional.ofNullable(resumeFrom);
    }

    @Override
    public List<String> targetColumns() {
        return run.targetColumns;
    }

    @Override
    public Optional<Header> header() {
        return innerHeader != null ? innerHeader.get() : Optional.ofNullable(run.header);
    }

    @Override
    public boolean isPartial() {
        return partial;
    }

    @Override
    public boolean isDryRun() {
        return options.dryRun();
    }

    @Override
    public boolean isStopping() {
        return options.stop().getAsBoolean();
    }

    @Override
    public Counts counts() {
        ProgressRecorder current = run.recorder;
        return current == null ? start.counts() : current.counts();
    }

    @Override
    public <T> T settle(Decision<T> key, Supplier<T> decide) {
        // Not computeIfAbsent: one decision may rest on another.
        if (!settled.containsKey(key.name())) {
            settled.putIfAbsent(key.name(), key.encode().apply(decide.get()));
        }
        return settled(key).orElseThrow();
    }

    @Override
    public <T> Optional<T> settled(Decision<T> key) {
        return Optional.ofNullable(settled.get(key.name())).map(key.decode());
    }

    @Override
    public void notice(String topic, String text) {
        if (notices.put(topic, text)) {
            options.job().notice(topic, text);
        }
    }

    @Override
    public void addOutput(String path) {
        outputs.add(path);
    }

    @Override
    public void forbidRerun() {
        ProgressRecorder current = run.recorder;
        if (current != null) {
            current.forbidRerun();
        } else {
            Checkpoint manual =
                    new Checkpoint(start.counts(), start.position(), Recovery.MANUAL, Guarantee.NEVER_RERUN, settled);
            ProgressRecorder.store(manual, options.journal());
        }
    }

    Result result(boolean stopped) {
        ProgressRecorder current = recorder;
        List<Rejection> rejections = current == null ? List.of() : current.firstRejections();
        List<String> preview = current == null ? List.of() : current.preview;
        return new Result(counts(), rejections, outputs, preview, notices.texts(), stopped);
    }
}
