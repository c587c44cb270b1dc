package dev.dataflow.internal.commit;

import dev.dataflow.Batch;
import dev.dataflow.internal.engine.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The outcomes of one batch, in order and never none. */
final class PendingBatch {
    final List<Outcome> outcomes;

    /** Their items, as long as each outcome is {@link Outcome#isPlain plain}, as most are: none then need be looked at again. */
    private @Nullable List<Object> plainItems;

    PendingBatch(List<Outcome> outcomes, @Nullable List<Object> plainItems) {
        this.outcomes = outcomes;
        this.plainItems = plainItems;
    }

    boolean isPlain() {
        return plainItems != null;
    }

    /** The outcomes that this writer has yet to take. */
    List<Outcome> offeredTo(int writer) {
        if (isPlain()) {
            return outcomes;
        }
        List<Outcome> offered = new ArrayList<>(outcomes.size());
        for (Outcome outcome : outcomes) {
            if (outcome.goesTo(writer)) {
                offered.add(outcome);
            }
        }
        return offered;
    }

    List<Object> itemsOf(List<Outcome> offered) {
        if (plainItems != null) {
            return plainItems;
        }
        List<Object> items = new ArrayList<>(offered.size());
        for (Outcome outcome : offered) {
            items.add(outcome.value());
        }
        return items;
    }

    /** The offered outcomes as a writer sees them. */
    Batch<Object> asBatch(List<Outcome> offered, int writer, BatchTransaction transaction) {
        IntFunction<Batch.Claim> claims = index -> {
            plainItems = null;
            return new Batch.Claim(offered.get(index), writer, "");
        };
        return new Batch<>(itemsOf(offered), claims, transaction);
    }
}
