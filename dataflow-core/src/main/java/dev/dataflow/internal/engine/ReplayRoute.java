package dev.dataflow.internal.engine;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.dataflow.Origin;
import dev.dataflow.Rejection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a rejected item had yet to go, so that its replay goes there and nowhere else. It is stored as JSON with each
 * rejection, so its components keep their names.
 *
 * @param type the class of the stored item, or {@link #READER_INPUT}
 * @param step the step that rejected it; -1 for the reader, and the number of steps for a writer
 * @param elements which element it was of each expansion that it went through
 * @param fromElement how many elements the next expansion had handed on before it failed
 * @param writer the first writer that has not taken it
 * @param parts the elements that this writer, a collection writer, refused, as dotted paths; none means the whole item
 * @param skipped later writers that have taken it all the same, because they share an earlier one's data source
 * @param group its place among the lines that were rejected together, in a dataflow that groups
 */
public record ReplayRoute(
        String type,
        int step,
        List<Integer> elements,
        int fromElement,
        int writer,
        List<String> parts,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Integer> skipped,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Member group) {
    public ReplayRoute {
        skipped = Objects.requireNonNullElse(skipped, List.of());
    }

    /**
     * One of the lines that are replayed all together or not at all. Their rejections follow one another.
     *
     * @param first the position of the first of them
     * @param index from 0
     */
    public record Member(long first, int index, int size) {}

    /** Null unless it was rejected with a group. */
    public static @Nullable Member memberOf(Rejection rejection) {
        return rejection.route().contains("\"group\"")
                ? Objects.requireNonNull(ItemJson.read(rejection.route(), ReplayRoute.class)).group
                : null;
    }

    /** The item is stored as {@link Origin#input} gave it. */
    static final String READER_INPUT = "input";

    /** The item is stored as a step left it, which may not be as it was read. */
    static final String CHANGED = "changed";

    /** The route after a replay along this one was rejected again, perhaps sooner: what was done stays done. */
    ReplayRoute then(ReplayRoute again) {
        boolean further = again.step > step
                || (again.step == step && (again.writer > writer || (again.writer == writer && !again.parts.isEmpty())))
                || (again.step == step && again.fromElement > fromElement);
        String stored = again.type.equals(CHANGED) ? CHANGED : type;
        List<Integer> taken = Stream.concat(skipped.stream(), again.skipped.stream())
                .distinct()
                .toList();
        return further
                ? new ReplayRoute(
                        stored,
                        again.step,
                        again.elements,
                        again.fromElement,
                        again.writer,
                        again.parts,
                        taken,
                        again.group)
                : new ReplayRoute(stored, step, elements, fromElement, writer, parts, taken, again.group);
    }

    boolean goesTo(int writerIndex) {
        return writerIndex >= writer && !skipped.contains(writerIndex);
    }

    /** Whether the part, one that holds it, or one that it holds, has yet to be written by this writer. */
    public boolean lacks(int writerIndex, String part) {
        return writerIndex > writer
                || parts.isEmpty()
                || parts.stream().anyMatch(refused -> refused.startsWith(part) || part.startsWith(refused));
    }
}
