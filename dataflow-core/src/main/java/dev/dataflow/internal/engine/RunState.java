package dev.dataflow.internal.engine;

import dev.dataflow.Checkpoint;
import dev.dataflow.Counts;
import dev.dataflow.Header;
import dev.dataflow.JobContext;
import dev.dataflow.Result;
import dev.dataflow.RunContext;
import dev.dataflow.RunOptions;
import dev.dataflow.internal.Notices;
import dev.dataflow.internal.commit.ProgressRecorder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What a run shares with its parts. The run fills it in as they open. */
public final class RunState implements RunContext {
    public final Checkpoint start;
    public final Map<String, String> settled;
    final List<String> outputs;
    volatile List<String> targetColumns = List.of();
    public volatile @Nullable Header header;
    volatile @Nullable ProgressRecorder ledger;

    private final Notices notices;
    private final RunOptions options;
    private final boolean partial;

    RunState(RunOptions options, boolean replay) {
        this.options = options;
        this.partial = replay
                || options.limit != Long.MAX_VALUE
                || options.job.partition().isPresent();
        this.start = options.journal.start();
        this.settled = new ConcurrentHashMap<>(start.settled());
        this.outputs = new CopyOnWriteArrayList<>();
        this.notices = new Notices();
    }

    private RunState(RunState run) {
        this.options = run.options;
        this.partial = run.partial;
        this.start = run.start;
        this.settled = run.settled;
        this.outputs = run.outputs;
        this.notices = run.notices;
        this.targetColumns = run.targetColumns;
        this.ledger = run.ledger;
    }

    /** The run with which to prepare a writer whose items are not the reader's, and so may have other columns. */
    public static RunContext withoutHeader(RunContext context) {
        return context instanceof RunState run ? new RunState(run) : context;
    }

    @Override
    public JobContext job() {
        return options.job;
    }

    @Override
    public Optional<String> resumeFrom() {
        return Optional.ofNullable(start.position());
    }

    @Override
    public List<String> targetColumns() {
        return targetColumns;
    }

    @Override
    public Optional<Header> header() {
        return Optional.ofNullable(header);
    }

    @Override
    public boolean isPartial() {
        return partial;
    }

    @Override
    public boolean isDryRun() {
        return options.dryRun;
    }

    @Override
    public boolean isStopping() {
        return options.stop.getAsBoolean();
    }

    @Override
    public boolean commitsWith(DataSource dataSource) {
        return options.journal.shares(dataSource);
    }

    @Override
    public Counts counts() {
        ProgressRecorder current = ledger;
        return current == null ? start.counts() : current.counts();
    }

    @Override
    public String settle(String key, Supplier<String> decide) {
        String known = settled.get(key);
        if (known != null) {
            return known;
        }
        // Not computeIfAbsent: one decision may rest on another.
        String decided = decide.get();
        return Objects.requireNonNullElse(settled.putIfAbsent(key, decided), decided);
    }

    @Override
    public Optional<String> settled(String key) {
        return Optional.ofNullable(settled.get(key));
    }

    @Override
    public void notice(String topic, String text) {
        if (notices.put(topic, text)) {
            options.job.notice(topic, text);
        }
    }

    @Override
    public void addOutput(String path) {
        outputs.add(path);
    }

    @Override
    public void forbidRerun() {
        Objects.requireNonNull(ledger, "The writers have not been prepared yet.")
                .forbidRerun();
    }

    Result result(boolean stopped) {
        ProgressRecorder current = ledger;
        return current == null
                ? new Result(start.counts(), List.of(), outputs, List.of(), notices.texts(), stopped)
                : new Result(
                        current.counts(),
                        current.firstRejections(),
                        outputs,
                        current.preview.items(),
                        notices.texts(),
                        stopped);
    }
}
