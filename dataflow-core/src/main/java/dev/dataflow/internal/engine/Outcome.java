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
import dev.dataflow.internal.gather.GatheredChanges;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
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
public final class Outcome implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final short NO_WRITER = -1;

    public final long position;
    public final long line;
    public @Nullable Position after;
    public final int size;

    /** How many items were counted before it; set when it joins a batch. */
    public long number;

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

    /** Null for a single item of the source. */
    private @Nullable Lines lines;

    private @Nullable Refusal refusal;

    /** The first of the writer group that has {@link Batch#filter filtered} it. It still goes to the other writers. */
    private short droppedBy = NO_WRITER;

    /** Whether a step has returned the very object that was read, and so may have changed it. */
    private boolean handedBack;

    private boolean converted;

    /** Which element this is of the latest expansion, and so on back. */
    private record Branch(@Nullable Branch parent, int element, int depth) {}

    /**
     * The items of the source that an outcome stands for.
     *
     * @param members what a rejection stores; none if they were filtered
     * @param completed how many are read once this is the {@link #last} outcome
     */
    private record Lines(List<Outcome> members, long count, long completed) {}

    private static final class Refusal implements Serializable {
        private static final long serialVersionUID = 1L;

        final String stage;
        final int step;
        final List<String> parts = new ArrayList<>();
        final Set<Cause> causes = EnumSet.noneOf(Cause.class);
        String reason = "";
        int fromElement;
        boolean afterGood;
        boolean stray;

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

    /** One outcome for the lines of a group, whose value is the list of theirs; if a line is refused, so is the group. */
    public static Outcome ofGroup(List<Outcome> members, long bytes) {
        Outcome first = members.get(0);
        List<Object> values = new ArrayList<>(members.size());
        Refusal cause = null;
        for (Outcome member : members) {
            cause = cause == null ? member.refusal : cause;
            values.add(member.value);
            member.value = null;
            member.after = null;
        }
        Origin origin = new Origin(first.line, null, (int) Math.min(bytes, Integer.MAX_VALUE));
        Outcome group = new Outcome(first.position, Collections.unmodifiableList(values), origin, null);
        group.kept = null;
        group.refusal = cause;
        group.replayed = first.replayed;
        group.lines = new Lines(members, members.size(), 0);
        group.last = false;
        return group;
    }

    /** One outcome for so many filtered lines. */
    public static Outcome ofFiltered(long count) {
        Outcome filtered = new Outcome(0, null, Origin.UNKNOWN, null);
        filtered.lines = new Lines(List.of(), count, 0);
        filtered.last = false;
        return filtered;
    }

    /** Lets the run commit after this group, which ends the last so many lines that were read. */
    public void complete(long read, @Nullable Position reached) {
        Lines own = Objects.requireNonNull(lines);
        lines = new Lines(own.members, own.count, read);
        after = reached;
        last = true;
    }

    /** How many times it is counted as written, filtered or rejected: a group once for each line. */
    public long count() {
        return lines == null ? 1 : lines.count;
    }

    /** How many items of the source are counted as read with it. */
    public long completed() {
        return !last ? 0 : lines == null ? 1 : lines.completed;
    }

    /** All that there is to a {@link #isGoodLine good line} of a group, whose value is the group's by now. */
    public record GoodLine(
            long position, long line, @Nullable Object kept, int flags) {
        public Outcome toOutcome() {
            Outcome outcome = new Outcome(position, null, new Origin(line, null, 0), null);
            outcome.kept = kept;
            outcome.keepsInput = (flags & 1) != 0;
            outcome.handedBack = (flags & 2) != 0;
            return outcome;
        }
    }

    public boolean isGoodLine() {
        return value == null && lines == null && refusal == null && replayed == null;
    }

    public GoodLine toGoodLine() {
        return new GoodLine(position, line, kept, (keepsInput ? 1 : 0) | (handedBack ? 2 : 0));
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
    void convert(Object form, RowPacker packer) {
        value = form;
        converted = true;
        pack(packer);
    }

    public boolean isConverted() {
        return converted;
    }

    public void pack(RowPacker packer) {
        if (keepsInput && kept instanceof Row input) {
            kept = packer.pack(input);
        } else if (lines != null) {
            for (Outcome member : lines.members) {
                member.pack(packer);
            }
        }
    }

    /** The item as the source had it, if that is known. */
    public @Nullable Object input() {
        return keepsInput && kept instanceof Supplier<?> packed ? packed.get() : kept;
    }

    void filter() {
        value = null;
        kept = null;
        lines = lines == null ? null : new Lines(List.of(), lines.count, lines.completed);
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
        child.lines = lines;
        child.handedBack = handedBack;
        child.keyed = keyed == null || item == null ? keyed : item;
        return child;
    }

    void rejectInReader(String reader, RejectedItemException rejection) {
        reject(reader, -1, Faults.describe(rejection), 0);
        refusal().afterGood = rejection.followsGoodItems();
    }

    /** Rejects the item in a step, which may have handed on some elements of it first. */
    public void reject(String stage, int step, String reason, int elementsHandedOn) {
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
    public boolean followsGoodItems() {
        return refusal().afterGood;
    }

    public String reason() {
        return refusal().reason;
    }

    private Refusal refusal() {
        return Objects.requireNonNull(refusal);
    }

    /** What is stored of a refused outcome: one rejection, or one for each line of a group. */
    public List<Rejection> toRejections() {
        if (lines == null) {
            return List.of(toRejection(this, null));
        }
        List<Rejection> rejections = new ArrayList<>();
        for (Outcome member : lines.members) {
            rejections.add(member.toRejection(
                    this, new ReplayRoute.Member(position, rejections.size(), lines.members.size())));
        }
        return rejections;
    }

    /** What would be stored if this writer refused it, but for the reason. */
    public List<Rejection> rejectionsIfRefusedBy(WriterPlace writer) {
        Refusal own = refusal;
        refusal = null;
        refuse(writer, "", "", Cause.INVALID);
        List<Rejection> rejections = toRejections();
        refusal = own;
        return rejections;
    }

    /** The source's row, packed, if this is all that has come of it; its rejection then differs from the next one's in little else. */
    public @Nullable Object soleInput(RowPacker packer) {
        if (!keepsInput || lines != null || branch != null || replayed != null) {
            return null;
        }
        return kept instanceof Row row ? packer.pack(row) : kept;
    }

    /** @param firstFinalStep the first of the steps that hand an item on to the writer as it is */
    public List<GatheredChanges.RejectedItem> asRejected(int firstFinalStep) {
        boolean asWritten = Math.max(0, refusal().step) >= firstFinalStep;
        if (lines == null || refusingWriter() != null) {
            return List.of(new GatheredChanges.RejectedItem(number, value, input(), asWritten));
        }
        return lines.members.stream()
                .map(member -> new GatheredChanges.RejectedItem(number, null, member.input(), false))
                .toList();
    }

    /** The rejection that shows best why it was refused. */
    Rejection cause() {
        List<Outcome> members = lines == null ? List.of() : lines.members;
        return members.stream()
                .filter(member -> refusal().equals(member.refusal))
                .findFirst()
                .orElse(this)
                .toRejection(this, null);
    }

    /** Rejects a replayed line as the member of the group that it was stored with, whose other lines are not here. */
    public void rejectAsStray(String stage, int step, String reason) {
        reject(stage, step, reason, 0);
        refusal().stray = true;
    }

    /** @param whole this outcome, or the group that it is a line of */
    private Rejection toRejection(Outcome whole, ReplayRoute.@Nullable Member member) {
        Refusal refused = refusal == null ? whole.refusal() : refusal;
        List<Integer> elements = new ArrayList<>();
        for (Branch at = whole.branch; at != null; at = at.parent) {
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
                writer == null ? List.of() : writer.earlier(),
                refused.stray && replayed != null ? replayed.group() : member);
        return new Rejection(
                position,
                line,
                refused.stage,
                refused.reason,
                ItemJson.write(input()),
                ItemJson.ofRoute(replayed == null ? route : replayed.then(route)));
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

    public static String place(long position, long line) {
        return line > 0 ? "line " + line : "item " + position;
    }
}
