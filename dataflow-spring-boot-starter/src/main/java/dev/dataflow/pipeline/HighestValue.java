package dev.dataflow.pipeline;

import dev.dataflow.Watermark;
import dev.dataflow.handler.Item;
import dev.dataflow.value.Values;
import java.util.function.Predicate;

/** Moves the job's watermark up to the greatest value among its items. It lets every item go on. */
final class HighestValue implements Predicate<Item> {
    private final Operand next;
    private final Comparison comparison;
    private final Watermark watermark;
    private Object highest;

    /**
     * A resumed attempt starts from the stored value again. It may so end lower than the whole job would have, which
     * reads some rows twice and misses none.
     */
    HighestValue(Operand next, Watermark watermark, String start) {
        this.next = next;
        this.comparison = new Comparison(next, next);
        this.watermark = watermark;
        this.highest = watermark.get().orElse(start);
    }

    @Override
    public boolean test(Item item) {
        Object value = next.valueIn(item);
        if (value != null && !value.equals(highest)) {
            Integer order = comparison.order(value, highest, item);
            if (order == null || order > 0 || highest.equals("")) {
                highest = value;
                watermark.set(Values.text(value));
            }
        }
        return true;
    }
}
