package dev.dataflow.internal.engine;

import dev.dataflow.Batch.Cause;
import dev.dataflow.Origin;
import dev.dataflow.Position;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Rejection;
import dev.dataflow.Row;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.WriterPlace;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One item on its way through a run, and in the end what became of it.
 *
 * <p>Filtered and rejected items travel on too, in order. The last stage therefore sees every outcome exactly once,
 * does all the counting, and can commit after any item of the source.
 */
public final class Outcome {
    private static final short NO_WRITER = -1;

    final long position;
    final long line;
    public final @Nullable Position after;
    public final int size;

    /** Whether nothing more comes of the same item of the source. */
    public boolean last = true;

    /** Where a replayed item has yet to go; null in an ordinary run. */
    public @Nullable ReplayRoute replayed;

    /** What the last step made of it, even if it then went no further; null unless the run follows keys. */
    public @Nullable Object keyed;

    /** What a rejection would store: the item as it was read, or its {@link Origin#input input}, perhaps packed. */
    private @Nullable Object kept;

    private boolean keepsInput;
    private @Nullable Object value;
    private @Nullable Branch branch;
    private @Nullable Refusal refusal;

    /** The first of the writer group that has {@link Batch#filter filtered} it. It still goes to the other writers. */
    private short droppedBy = NO_WRITER;

    /** Whether a step has returned the very object that was read, and so may have changed it. */
    private boolean handedBack;

    /** Which element this is of the latest expansion, and so on back. */
    private record Branch(@Nullable Branch parent, int element, int depth) {}

    private static final class Refusal {
        final String stage;
        final int step;
        final List<String> parts = new ArrayList<>();
        final Set<Cause> causes = EnumSet.noneOf(Cause.class);
        String reason = "";
        int fromElement;
        boolean afterGood;

        @Nullable
        WriterPlace writer;

        Refusal(String stage, int step) {
            this.stage = stage;
            this.step = step;
        }
    }

    public Outcome(long position, @Nullable Object read, Origin origin, @Nullable Position after) {
        this.position = position;
        this.line = origin.line();
        this.keepsInput = origin.input() != null;
        this.kept = keepsInput ? origin.input() : read;
        this.value = read;
        this.after = after;
        this.size = origin.size();
    }

    public boolean isLive() {
        return value != null && refusal == null;
    }

    /** Whether this is the whole of an item of the source, on its way to every writer. */
    public boolean isPlain() {
        return isLive() && last && replayed == null;
    }

    public boolean goesTo(int writer) {
        return isLive() && isMeantFor(writer);
    }

    /** False in a replay, for a writer that has had it already. */
    public boolean isMeantFor(int writer) {
        return replayed == null || replayed.goesTo(writer);
    }

    public Object value() {
        return Objects.requireNonNull(value);
    }

    /** The item as it was read, if that is what is kept. */
    public @Nullable Object read() {
        return keepsInput ? null : kept;
    }

    @SuppressWarnings("ReferenceEquality")
    void become(Object result) {
        handedBack |= result == read();
        value = result;
        keyed = keyed == null ? null : result;
    }

    /** Takes the form in which a bulk load wants it. */
    void convert(Object converted, RowPacker packer) {
        value = converted;
        if (keepsInput && kept instanceof Row input) {
            kept = packer.pack(input);
        }
    }

    void filter() {
        value = null;
        kept = null;
    }

    /** How many expansions this has been through. */
    int depth() {
        return branch == null ? 0 : branch.depth;
    }

    Outcome child(int element, @Nullable Object item, boolean lastChild) {
        Outcome child = new Outcome(position, item, new Origin(line, null, lastChild ? size : 0), after);
        child.kept = kept;
        child.keepsInput = keepsInput;
        child.branch = new Branch(branch, element, depth() + 1);
        child.last = last && lastChild;
        child.replayed = replayed;
        child.handedBack = handedBack;
        child.keyed = keyed == null || item == null ? keyed : item;
        return child;
    }

    void rejectInReader(String reader, RejectedItemException rejection) {
        reject(reader, -1, Faults.describe(rejection), 0);
        refusal().afterGood = rejection.followsGoodItems();
    }

    /** Rejects the item in a step, which may have handed on some elements of it first. */
    void reject(String stage, int step, String reason, int elementsHandedOn) {
        refusal = new Refusal(stage, step);
        refusal.reason = Faults.shorten(reason);
        refusal.fromElement = elementsHandedOn;
    }

    /** Rejects the item in a writer, or one element of it if the part is not empty. */
    public void refuse(WriterPlace writer, String part, String reason, Cause cause) {
        if (refusal == null) {
            refusal = new Refusal(writer.name(), writer.step());
            refusal.writer = writer;
        }
        refusal.parts.add(part);
        refusal.causes.add(cause);
        refusal.reason = Faults.shorten(refusal.reason.isEmpty() ? reason : refusal.reason + "; " + reason);
    }

    /** Whether it is refused, though its writer's group may have written something of it. */
    public boolean isPartlyWritten() {
        WriterPlace writer = refusingWriter();
        return writer != null
                && (writer.index() > writer.firstOfGroup() || !refusal().parts.equals(List.of("")));
    }

    /** The elements that the writer took have been rolled back. */
    public void refuseWhole() {
        refusal().parts.clear();
    }

    public void drop(WriterPlace writer) {
        droppedBy = isDropped() ? droppedBy : (short) writer.firstOfGroup();
    }

    public boolean isDropped() {
        return droppedBy != NO_WRITER;
    }

    /** Makes it as it was before this writer's group had it. */
    public void forgetVerdictOf(WriterPlace writer) {
        refusal = null;
        droppedBy = droppedBy == writer.firstOfGroup() ? NO_WRITER : droppedBy;
    }

    public boolean isRefused() {
        return refusal != null;
    }

    public boolean wasRefusedFor(Cause cause) {
        return refusal != null && refusal.causes.contains(cause);
    }

    public @Nullable WriterPlace refusingWriter() {
        return refusal == null ? null : refusal.writer;
    }

    /** See {@link RejectedItemException#afterGoodItems}. */
    boolean followsGoodItems() {
        return refusal().afterGood;
    }

    public String reason() {
        return refusal().reason;
    }

    private Refusal refusal() {
        return Objects.requireNonNull(refusal);
    }

    public Rejection toRejection() {
        Refusal refused = refusal();
        List<Integer> elements = new ArrayList<>();
        for (Branch at = branch; at != null; at = at.parent) {
            elements.add(0, at.element);
        }
        WriterPlace writer = refused.writer;
        ReplayRoute route = new ReplayRoute(
                storedType(),
                refused.step,
                elements,
                refused.fromElement,
                writer == null ? 0 : writer.firstOfGroup(),
                refused.parts.contains("") ? List.of() : refused.parts,
                writer == null ? List.of() : writer.earlier());
        return new Rejection(
                position,
                line,
                refused.stage,
                refused.reason,
                ItemJson.write(keepsInput && kept instanceof Supplier<?> packed ? packed.get() : kept),
                ItemJson.write(replayed == null ? route : replayed.then(route)));
    }

    private String storedType() {
        if (keepsInput) {
            return ReplayRoute.READER_INPUT;
        }
        return handedBack && ItemJson.isChangeable(kept) ? ReplayRoute.CHANGED : ItemJson.typeOf(kept);
    }

    public String place() {
        return place(position, line);
    }

    static String place(long position, long line) {
        return line > 0 ? "line " + line : "item " + position;
    }
}
