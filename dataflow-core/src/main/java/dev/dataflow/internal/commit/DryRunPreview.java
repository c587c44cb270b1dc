package dev.dataflow.internal.commit;

import dev.dataflow.internal.engine.ItemJson;
import dev.dataflow.internal.engine.Outcome;
import java.util.ArrayList;
import java.util.List;

/** What a dry run would have written: how many items, and the first few. */
public final class DryRunPreview {
    private static final int SHOWN = 10;

    private final List<String> items = new ArrayList<>();
    private long count;

    void add(List<Outcome> outcomes) {
        for (Outcome outcome : outcomes) {
            if (outcome.isLive() && count++ < SHOWN) {
                items.add(ItemJson.write(outcome.value()));
            }
        }
    }

    public long count() {
        return count;
    }

    public List<String> items() {
        return items;
    }
}
