package dev.dataflow.internal.commit;

import dev.dataflow.Journal.KeyedItem;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.internal.engine.DataflowPlan;
import dev.dataflow.internal.engine.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out the keys of a batch's items, in a dataflow that does nothing but upsert by key. */
public record ItemKeys(List<Step<Object, List<String>>> byWriter) {

    /** Null for any other dataflow. Its writers must be prepared. */
    public static @Nullable ItemKeys of(DataflowPlan plan) {
        List<Step<Object, List<String>>> byWriter = new ArrayList<>();
        for (Writer<Object> writer : plan.writers()) {
            Step<Object, List<String>> keys = writer.upsertKeys();
            if (keys == null) {
                return null;
            }
            byWriter.add(keys);
        }
        return plan.hasEffects() ? null : new ItemKeys(byWriter);
    }

    List<KeyedItem> of(List<Outcome> outcomes) {
        List<KeyedItem> items = new ArrayList<>();
        int rejections = 0;
        for (Outcome outcome : outcomes) {
            for (int writer = 0; writer < byWriter.size(); writer++) {
                boolean waits = outcome.lacksParent && outcome.refusingWriter() == writer;
                items.add(new KeyedItem(keys(outcome.keyed, writer), waits ? rejections : -1));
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
