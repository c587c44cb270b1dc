package dev.dataflow.internal.commit;

import dev.dataflow.Batch;
import dev.dataflow.Journal.KeyedItem;
import dev.dataflow.Step;
import dev.dataflow.internal.engine.DataflowPlan;
import dev.dataflow.internal.engine.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out the keys of a batch's items, in a dataflow that does nothing but upsert by key. */
public record ItemKeys(List<Step<Object, List<String>>> byWriter) {

    /** Null for any other dataflow. */
    public static @Nullable ItemKeys of(DataflowPlan plan, List<WriterPlan> writers) {
        List<Step<Object, List<String>>> byWriter = new ArrayList<>();
        for (WriterPlan writer : writers) {
            Step<Object, List<String>> keys = writer.traits().upsertKeys();
            if (keys == null) {
                return null;
            }
            byWriter.add(keys);
        }
        // A group is rejected as several lines, which cannot wait for a parent one by one.
        return plan.hasEffects() || plan.grouping() != null ? null : new ItemKeys(byWriter);
    }

    List<KeyedItem> of(List<Outcome> outcomes) {
        List<KeyedItem> items = new ArrayList<>();
        int rejections = 0;
        for (Outcome outcome : outcomes) {
            WriterPlace refuser = outcome.wasRefusedFor(Batch.Cause.MISSING_PARENT) ? outcome.refusingWriter() : null;
            // It waits under the keys of all the rows that its next try would write, since a newer item may bring any
            // of them.
            List<String> awaited = new ArrayList<>();
            List<String> others = new ArrayList<>();
            for (int writer = 0; writer < byWriter.size(); writer++) {
                (refuser != null && refuser.withholdsFrom(writer) ? awaited : others)
                        .addAll(keys(outcome.keyed, writer));
            }
            items.add(new KeyedItem(others, -1));
            if (refuser != null) {
                items.add(new KeyedItem(awaited, rejections));
            }
            rejections += outcome.isRefused() ? 1 : 0;
        }
        return items;
    }

    private List<String> keys(@Nullable Object item, int writer) {
        try {
            return item == null
                    ? List.of()
                    : Objects.requireNonNull(byWriter.get(writer).apply(item));
        } catch (Exception e) {
            // An item that was filtered or rejected early may not have the form that the writer takes.
            return List.of();
        }
    }
}
