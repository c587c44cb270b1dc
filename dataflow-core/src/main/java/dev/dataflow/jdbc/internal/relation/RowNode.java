package dev.dataflow.jdbc.internal.relation;

import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.RowFate;
import dev.dataflow.jdbc.internal.load.TypedRow;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An item's row for one table, with those of its children. The fields that are not final are set anew for each try at writing it. */
public final class RowNode {
    final TypedRow typed;

    /** For each of the table's lists, its elements; null where the item says nothing of that list. */
    final List<@Nullable List<RowNode>> lists;

    /** How a rejection names it within its item, such as "lines, element 2: ". */
    transient @Nullable Supplier<String> place;

    /** Its item's index in the batch. */
    int item;

    /** With the lookups that could be done ahead; null if one of them has rejected it. */
    transient @Nullable TypedRow ready;

    /** As it was written. */
    transient @Nullable TypedRow complete;

    /** What its children refer to, if that was reserved, or if it has no key and was found among the stored rows. */
    transient @Nullable RowKey stored;

    transient @Nullable RowNode parent;
    transient RowFate fate = RowFate.REJECTED;
    boolean changedBelow;

    private transient @Nullable TreeProgress progress;

    /** For the first item of a batch that was written beside the one before, the progress of that. */
    transient @Nullable TreeProgress followed;

    RowNode(TypedRow typed, List<@Nullable List<RowNode>> lists) {
        this.typed = typed;
        this.lists = lists;
    }

    /** That of the batch whose first item this is. */
    synchronized TreeProgress progress() {
        progress = progress == null ? new TreeProgress() : progress;
        return progress;
    }

    public int index() {
        return item;
    }

    String describe(String reason) {
        return place == null ? reason : place.get() + reason;
    }

    /** Notes that one of its children is new, changed or gone. */
    void childChanged() {
        for (RowNode node = this; node != null && !node.changedBelow; node = node.parent) {
            node.changedBelow = true;
        }
    }
}
