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
import dev.dataflow.RowCounts;
import dev.dataflow.RunContext;
import dev.dataflow.RunOptions;
import dev.dataflow.internal.Notices;
import dev.dataflow.internal.commit.ProgressRecorder;
import dev.dataflow.internal.gather.Gathering;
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
 *
 * @param run the same for all parts; an inner part may see another job, position or header
 */
public record RunState(Shared run, JobContext job, Optional<String> resumeFrom, Supplier<Optional<Header>> headers)
        implements RunContext {

    /** What all parts of a run have in common. */
    public static final class Shared {
        public final Checkpoint start;
        public final Map<String, String> settled;
        public final Gathering gathering;
        volatile List<String> targetColumns = List.of();
        volatile @Nullable Header header;
        volatile @Nullable ProgressRecorder recorder;

        private final RunOptions options;
        private final boolean partial;
        private boolean silent;
        final List<String> outputs = new CopyOnWriteArrayList<>();
        private final Notices notices = new Notices();

        private Shared(RunOptions options, boolean replay) {
            this.options = options;
            this.partial = replay
                    || options.limit() != Long.MAX_VALUE
                    || options.job().partition().isPresent();
            this.start = options.journal().start();
            this.settled = new ConcurrentHashMap<>(start.settled());
            this.gathering = new Gathering(settled);
            if (start.position() == null && !settled.isEmpty()) {
                settled.keySet().removeIf(name -> name.startsWith(Gathering.TOPIC));
            }
        }
    }

    /** This run for a look ahead at its source, whose notices and decisions are dropped: the run makes them again as it reads. */
    public RunContext aside() {
        Shared copy = new Shared(run.options, run.partial);
        copy.settled.putAll(run.settled);
        copy.targetColumns = run.targetColumns;
        copy.silent = true;
        return new RunState(copy, job, Optional.empty(), headers);
    }

    static RunState of(RunOptions options, boolean replay) {
        Shared run = new Shared(options, replay);
        return new RunState(
                run, options.job(), Optional.ofNullable(run.start.position()), () -> Optional.ofNullable(run.header));
    }

    @Override
    public RunContext fromStart() {
        return new RunState(run, job, Optional.empty(), headers);
    }

    @Override
    public RunContext withHeader(Supplier<Optional<Header>> other) {
        return new RunState(run, job, resumeFrom, other);
    }

    @Override
    public RunContext withJob(JobContext other) {
        return new RunState(run, other, resumeFrom, headers);
    }

    @Override
    public List<String> targetColumns() {
        return run.targetColumns;
    }

    @Override
    public Optional<Header> header() {
        return headers.get();
    }

    @Override
    public boolean isPartial() {
        return run.partial;
    }

    @Override
    public boolean isDryRun() {
        return run.options.dryRun();
    }

    @Override
    public boolean isStopping() {
        return run.options.stop().getAsBoolean();
    }

    @Override
    public Counts counts() {
        ProgressRecorder current = run.recorder;
        return current == null ? run.start.counts() : current.counts();
    }

    @Override
    public <T> T settle(Decision<T> key, Supplier<T> decide) {
        // Not computeIfAbsent: one decision may rest on another.
        if (!run.settled.containsKey(key.name())) {
            run.settled.putIfAbsent(key.name(), key.encode().apply(decide.get()));
        }
        return settled(key).orElseThrow();
    }

    @Override
    public <T> Optional<T> settled(Decision<T> key) {
        return Optional.ofNullable(run.settled.get(key.name())).map(key.decode());
    }

    @Override
    public void notice(String topic, String text) {
        if (!run.silent && run.notices.put(topic, text)) {
            run.options.job().notice(topic, text);
        }
    }

    @Override
    public void addOutput(String path) {
        run.outputs.add(path);
    }

    @Override
    public void forbidRerun() {
        ProgressRecorder current = run.recorder;
        if (current != null) {
            current.forbidRerun();
        } else {
            Checkpoint manual = new Checkpoint(
                    run.start.counts(),
                    run.start.position(),
                    Recovery.MANUAL,
                    Guarantee.NEVER_RERUN,
                    run.settled,
                    run.start.rows());
            ProgressRecorder.store(manual, run.options.journal());
        }
    }

    Result result(boolean stopped) {
        ProgressRecorder current = run.recorder;
        List<Rejection> rejections = current == null ? List.of() : current.firstRejections();
        List<String> preview = current == null ? List.of() : current.preview;
        RowCounts rows = current == null ? run.start.rows() : current.rows();
        return new Result(counts(), rows, rejections, run.outputs, preview, run.notices.texts(), stopped);
    }
}
