package dev.dataflow.internal.engine;

import dev.dataflow.Batch;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Row;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.commit.ItemKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One item on its way through a run, and in the end what became of it.
 *
 * <p>Filtered and rejected items travel on too, in order. The end of the line therefore sees every outcome exactly once,
 * does all the counting, and can commit after any item of the source.
 */
public final class Outcome {
    final long position;
    final long line;
    public final @Nullable Position after;
    public final int size;

    /** Whether nothing more comes of the same item of the source. */
    public boolean last = true;

    /** Whether the reader has {@link Reader#passedGoodItems passed good items} just before this one. */
    boolean afterGood;

    /** Whether a writer has {@link Batch#filter filtered} it. It still goes to the other writers. */
    public boolean droppedByTarget;

    /** Where a replayed item has yet to go; null in an ordinary run. */
    public @Nullable ReplayRoute replayed;

    /** Whether a writer has refused it for want of a row that it refers to. */
    public boolean lacksParent;

    /** What the last step made of it, even if it then went no further; null unless the run follows {@link ItemKeys}. */
    public @Nullable Object keyed;

    private @Nullable Object read;
    private @Nullable Row input;
    private @Nullable Object value;
    private @Nullable Branch branch;
    private @Nullable Refusal refusal;

    /** Whether a step has returned the very object that was read, and so may have changed it. */
    private boolean handedBack;

    /** Which element this is of the latest expansion, and so on back. */
    private record Branch(@Nullable Branch parent, int element, int depth) {}

    private static final class Refusal {
        final List<String> parts = new ArrayList<>();
        String reason = "";
        String stage = "";
        int step;
        int writer;
        int fromElement;
        boolean byWriter;
    }

    Outcome(long position, long line, @Nullable Object read, @Nullable Row input, @Nullable Position after, int size) {
        this.position = position;
        this.line = line;
        // With the input at hand a rejection has no need of it, and a batch should hold no more than it must.
        this.read = input == null ? read : null;
        this.value = read;
        this.input = input;
        this.after = after;
        this.size = size;
    }

    /** One that stands for no item of a run, and only takes refusals. */
    public static Outcome standIn() {
        return new Outcome(0, 0, null, null, null, 0);
    }

    public boolean isLive() {
        return value != null && refusal == null;
    }

    /** Whether this is the whole of an item of the source, on its way to every writer. */
    public boolean isPlain() {
        return isLive() && last && replayed == null;
    }

    public boolean goesTo(int writer) {
        return isLive() && (replayed == null || replayed.goesTo(writer));
    }

    public boolean isRefused() {
        return refusal != null;
    }

    public Object value() {
        return Objects.requireNonNull(value);
    }

    public @Nullable Object read() {
        return read;
    }

    @SuppressWarnings("ReferenceEquality")
    void become(Object result) {
        handedBack |= result == read;
        value = result;
        keyed = keyed == null ? null : result;
    }

    /** Takes the form in which its only writer wants it. */
    void convert(Object converted) {
        value = converted;
    }

    void filter() {
        value = null;
        read = null;
        input = null;
    }

    /** How many expansions this has been through. */
    int depth() {
        return branch == null ? 0 : branch.depth;
    }

    Outcome child(int element, @Nullable Object item, boolean lastChild) {
        Outcome child = new Outcome(position, line, read, input, after, lastChild ? size : 0);
        child.value = item;
        child.branch = new Branch(branch, element, depth() + 1);
        child.last = last && lastChild;
        child.replayed = replayed;
        child.handedBack = handedBack;
        child.keyed = keyed == null || item == null ? keyed : item;
        return child;
    }

    /** Rejects the item in the reader (step -1) or in a step, which may have handed on some elements of it first. */
    void reject(String stage, int step, String reason, int elementsHandedOn) {
        refuse("", reason);
        blame(stage, step, 0).fromElement = elementsHandedOn;
    }

    /** Rejects the item, or one part of it, in the current writer; {@link #blameWriter} follows. */
    public void refuse(String part, String reason) {
        if (refusal == null) {
            refusal = new Refusal();
        }
        refusal.parts.add(part);
        refusal.reason = Faults.shorten(refusal.reason.isEmpty() ? reason : refusal.reason + "; " + reason);
    }

    public void blameWriter(String stage, int steps, int writer) {
        blame(stage, steps, writer).byWriter = true;
    }

    /** The index of the writer that has refused it. */
    public int refusingWriter() {
        return Objects.requireNonNull(refusal).writer;
    }

    boolean wasRefusedByWriter() {
        return refusal != null && refusal.byWriter;
    }

    private Refusal blame(String stage, int step, int writer) {
        Refusal blamed = Objects.requireNonNull(refusal);
        blamed.stage = stage;
        blamed.step = step;
        blamed.writer = writer;
        return blamed;
    }

    String stage() {
        return Objects.requireNonNull(refusal).stage;
    }

    public String reason() {
        return Objects.requireNonNull(refusal).reason;
    }

    public Rejection toRejection() {
        Refusal refused = Objects.requireNonNull(refusal);
        List<Integer> elements = new ArrayList<>();
        for (Branch at = branch; at != null; at = at.parent) {
            elements.add(0, at.element);
        }
        List<String> parts = refused.parts.contains("") ? List.of() : refused.parts;
        ReplayRoute route =
                new ReplayRoute(storedType(), refused.step, elements, refused.fromElement, refused.writer, parts);
        return new Rejection(
                position,
                line,
                refused.stage,
                refused.reason,
                ItemJson.write(input != null ? input : read),
                ItemJson.write(replayed == null ? route : replayed.then(route)));
    }

    private String storedType() {
        if (input != null) {
            return ReplayRoute.READER_INPUT;
        }
        return handedBack && ItemJson.isChangeable(read) ? ReplayRoute.CHANGED : ItemJson.typeOf(read);
    }

    public String place() {
        return place(position, line);
    }

    static String place(long position, long line) {
        return line > 0 ? "line " + line : "item " + position;
    }
}
