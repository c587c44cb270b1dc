package dev.dataflow.pipeline.internal;

import static java.util.Objects.requireNonNull;

import dev.dataflow.RunContext;
import dev.dataflow.UsageException;
import dev.dataflow.handler.Handler;
import dev.dataflow.value.Names;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one pipeline's handlers share: which names their placeholders may use, and its properties, log and job. */
public final class PlaceholderScope {
    static final Set<String> RESERVED = Set.of("options", "slot", "previous_slot", "watermark");

    final PipelineDocument document;
    final PropertyValues properties;
    final JobValues job = new JobValues();
    final PipelineLog log = new PipelineLog();

    private final Set<String> handlers = new LinkedHashSet<>();
    private final Map<String, String> unreachable = new HashMap<>();
    private String source = "";
    private final Set<String> named = new HashSet<>();

    private List<String> promised = List.of();
    private List<String> latestColumns = List.of();
    private boolean reshaped;
    private boolean readsFile;
    private boolean changesData;
    private @Nullable RunContext run;
    private @Nullable ChangePlaceholders changes;
    private boolean readsChanges;

    PlaceholderScope(PipelineDocument document, PropertyValues properties) {
        this.document = document;
        this.properties = properties;
    }

    void declare(Collection<String> names) {
        handlers.addAll(names);
        names.forEach(
                name -> unreachable.put(name, "has not run yet at this point. Only earlier handlers can be named"));
    }

    /** From now on, the handler's results can be named. */
    void passed(String name, Handler handler) {
        unreachable.remove(name);
        if (handler instanceof Handler.Steps) {
            latestColumns = promised;
            promised = List.of();
        }
        if (handler instanceof Handler.Reread && !source.isEmpty()) {
            unreachable.put(source, "is read as a whole by '%1$s'. Name a column of '%1$s'".formatted(name));
        }
        if (handler instanceof Handler.Source || handler instanceof Handler.Reread) {
            source = name;
        } else if (!(handler instanceof Handler.Steps)) {
            unreachable.put(name, "has no results. Name the handler that the field comes from");
        }
    }

    /** @throws UsageException if the path names nothing that can be reached from here */
    Placeholder placeholder(String path) {
        List<String> names = ResultPlaceholder.split(path);
        String head = names.get(0);
        List<String> rest = names.subList(1, names.size());
        if (RESERVED.contains(head)) {
            return job.placeholder(head, String.join(".", rest));
        }
        if (changes != null) {
            return changes.placeholder(head, rest);
        }
        if (!handlers.contains(head)) {
            List<String> known =
                    Stream.concat(handlers.stream(), RESERVED.stream()).toList();
            throw new UsageException("There is no handler '%s'. %sThe handlers are: %s."
                    .formatted(head, Names.hint(head, known), String.join(", ", handlers)));
        }
        if (unreachable.containsKey(head)) {
            throw new UsageException("'%s' %s.".formatted(head, unreachable.get(head)));
        }
        named.add(head);
        return new ResultPlaceholder(path, head, head.equals(source), rest);
    }

    /** Reads settings whose placeholders name a row's change instead of the handlers' results. */
    public <T> T with(ChangePlaceholders placeholders, Supplier<T> reading) {
        changes = placeholders;
        try {
            return reading.get();
        } finally {
            changes = null;
        }
    }

    /** Notes that the source is a job's changes. */
    public void sourceIsChanges() {
        readsChanges = true;
    }

    /** Whether the source is known to bring only what has changed. */
    public boolean isIncremental() {
        return readsChanges || job.hasWatermark();
    }

    /** Whether nothing follows the handler, and nothing names its results. */
    public boolean isFinal(String handler) {
        return !named.contains(handler) && List.copyOf(handlers).indexOf(handler) == handlers.size() - 1;
    }

    /** Notes that the results of the handler being read have these columns. */
    public void promise(List<String> columns) {
        promised = columns;
    }

    /** The columns of the latest result; none if only a run can tell. */
    public List<String> latestColumns() {
        return latestColumns;
    }

    /** Notes that a writer is given other columns than the source has. */
    public void reshape() {
        reshaped = true;
    }

    boolean isReshaped() {
        return reshaped;
    }

    /** Notes that the source is a file, which is the same for every attempt of a job. */
    public void sourceIsFile() {
        readsFile = true;
    }

    boolean readsFile() {
        return readsFile;
    }

    /** Notes that a handler may change a database between two commits. */
    public void mayChangeData() {
        changesData = true;
    }

    public boolean changesData() {
        return changesData;
    }

    public RunContext opened(RunContext context) {
        if (run == null) {
            run = context.withJob(log.in(context.job()));
            job.settleIn(context);
        }
        return run;
    }

    /** The run, with the pipeline's own log, once its reader is open. */
    public RunContext run() {
        return requireNonNull(run);
    }

    /** Also for an attempt that only applies what an earlier one has gathered, and so opens no reader. */
    public void notice(String topic, String text) {
        if (run != null) {
            run.notice(topic, text);
        } else {
            job.context().notice(topic, text);
        }
    }
}
