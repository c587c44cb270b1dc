package dev.dataflow.internal.engine;

import dev.dataflow.DataflowException;
import dev.dataflow.Origin;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Rejection;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.ToRow;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Reads the rejections of an earlier run in place of that run's source. */
final class ReplayReader implements Reader<Object> {
    final boolean isRetry;

    private final Reader<?> original;
    private final List<StepPlan> steps;
    private final Iterator<Rejection> rejections;
    private final ToRow rows = new ToRow();
    private @Nullable RunContext context;
    private @Nullable Rejection current;
    private @Nullable ReplayRoute route;
    private @Nullable Row input;
    private boolean restoring;

    private Seen seen = new Seen(0, 0);

    private record Seen(long count, long hash) implements Position {
        Seen and(Rejection rejection) {
            return new Seen(count + 1, hash * 1_000_003 + Objects.hash(rejection.item(), rejection.route()));
        }

        @Override
        public String encode() {
            return count + ":" + hash;
        }
    }

    ReplayReader(Reader<?> original, List<StepPlan> steps, Iterator<Rejection> rejections, boolean isRetry) {
        this.isRetry = isRetry;
        this.original = original;
        this.steps = steps;
        this.rejections = rejections;
    }

    @Override
    public void open(RunContext run) {
        context = run;
        String resumeFrom = run.resumeFrom().orElse(seen.encode());
        long count = Long.parseLong(resumeFrom.substring(0, resumeFrom.indexOf(':')));
        while (seen.count < count && rejections.hasNext()) {
            seen = seen.and(rejections.next());
        }
        if (!seen.encode().equals(resumeFrom)) {
            throw new DataflowException("The rows to replay have changed since this replay began, so it cannot go on"
                    + " from its checkpoint. Put them back as they were.");
        }
    }

    @Override
    public @Nullable Object read() throws Exception {
        if (!rejections.hasNext()) {
            return null;
        }
        Rejection rejection = rejections.next();
        ReplayRoute itsRoute = Objects.requireNonNull(ItemJson.read(rejection.route(), ReplayRoute.class));
        current = rejection;
        route = itsRoute;
        input = null;
        seen = seen.and(rejection);
        for (StepPlan step : steps) {
            if (step.hasEffects() && step.index() < itsRoute.step()) {
                throw new RejectedItemException("It has already been through '%s', whose effects a replay would repeat."
                        .formatted(step.name()));
            }
        }
        try {
            return isEmptied() ? stored() : restore(rejection.item(), itsRoute.type());
        } catch (JacksonException e) {
            throw new RejectedItemException("It is not a valid item: " + e.getOriginalMessage(), e);
        }
    }

    private Object restore(String json, String type) throws Exception {
        if (json.contains(Rejection.HIDDEN_SECRET)) {
            throw new RejectedItemException(
                    "It held a secret, which was not stored. Export the rejections, put the value" + " in place of "
                            + Rejection.HIDDEN_SECRET + ", and replay that file.");
        }
        if (json.contains(Rejection.TOO_LARGE)) {
            throw new RejectedItemException("It was too large for the job store. Load it again from its source.");
        }
        if (type.equals(ReplayRoute.CHANGED)) {
            throw new RejectedItemException(
                    "A step may have changed this object in place, and a replay would do so twice."
                            + " Load it again from its source, and let steps return new objects.");
        }
        if (type.equals(ReplayRoute.READER_INPUT)) {
            Row row = rows.apply(parse(json, Map.class));
            input = row;
            restoring = true;
            return original.traits().restore(row, Objects.requireNonNull(context));
        }
        if (type.equals(Row.class.getName())) {
            return rows.apply(parse(json, Map.class));
        }
        return parse(json, Class.forName(type, false, Thread.currentThread().getContextClassLoader()));
    }

    private static Object parse(String json, Class<?> type) {
        Object item = ItemJson.read(json, type);
        if (item == null) {
            throw new RejectedItemException("The item is null.");
        }
        return item;
    }

    /** Whether the item last read is a line of a group whose values were all removed, which is how to take it out. */
    boolean isEmptied() {
        if (route().group() == null) {
            return false;
        }
        try {
            return ItemJson.read(stored().json(), Object.class) instanceof Map<?, ?> fields
                    && !fields.isEmpty()
                    && fields.values().stream().allMatch(value -> value == null || value.equals(""));
        } catch (JacksonException e) {
            return false;
        }
    }

    /** Where the item last read has yet to go. */
    ReplayRoute route() {
        return Objects.requireNonNull(route);
    }

    /** The item last read as it was stored, for when it could not even be restored. */
    ItemJson.Raw stored() {
        return new ItemJson.Raw(Objects.requireNonNull(current).item());
    }

    @Override
    public Origin origin() {
        return new Origin(current == null ? 0 : current.line(), input, 0);
    }

    @Override
    public Position position() {
        return seen;
    }

    @Override
    public ReaderTraits<Object> traits() {
        return Reader.super.traits().withName(original.traits().name());
    }

    @Override
    public void close() throws IOException {
        if (restoring) {
            original.close();
        }
    }
}
