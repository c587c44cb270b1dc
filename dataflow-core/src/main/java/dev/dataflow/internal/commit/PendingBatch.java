package dev.dataflow.internal.commit;

import dev.dataflow.internal.engine.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The outcomes of one batch, in order, from when it is cut until it is committed. */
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

    List<Outcome> live() {
        return isPlain() ? outcomes : outcomes.stream().filter(Outcome::isLive).toList();
    }

    /** The offered outcomes as a writer sees them. */
    WriterBatch<Object> asBatch(List<Outcome> offered, WriterPlace writer, BatchTransaction transaction) {
        IntFunction<WriterBatch.Subject> subjects = index -> {
            plainItems = null;
            return new WriterBatch.Subject(offered.get(index), "");
        };
        return new WriterBatch<>(itemsOf(offered), subjects, writer, transaction);
    }

    /** The whole items of the source that come before this outcome. */
    PendingBatch before(Outcome reached) {
        int end = outcomes.indexOf(reached);
        while (end > 0 && !outcomes.get(end - 1).last) {
            end--;
        }
        return new PendingBatch(outcomes.subList(0, end), null);
    }
}
