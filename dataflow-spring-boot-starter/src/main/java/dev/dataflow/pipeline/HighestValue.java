package dev.dataflow.pipeline;

import dev.dataflow.RunContext;
import dev.dataflow.Watermark;
import dev.dataflow.handler.Item;
import dev.dataflow.value.Values;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Moves the job's watermark up to the greatest value among its items. It lets every item go on.
 *
 * <p>A resumed attempt does not see what has changed among the rows that earlier ones passed. Where rows are seen to come
 * out of this value's order, a greater one would hide those changes from the next job, so such an attempt raises nothing.
 * Where they come in order it must, or the next job would append the same rows again.
 */
final class HighestValue implements Predicate<Item> {
    private static final String UNORDERED = "pipeline watermark is unordered";

    private final Operand next;
    private final Comparison comparison;
    private final Watermark watermark;
    private final Supplier<RunContext> run;
    private final String atStart;
    private Object highest;
    private @Nullable Object previous;
    private boolean begun;
    private boolean resumed;
    private boolean unordered;

    /**
     * A resumed attempt starts from the stored value again. It may so end lower than the whole job would have, which
     * reads some rows twice and misses none.
     */
    HighestValue(Operand next, Watermark watermark, String start, Supplier<RunContext> run) {
        this.next = next;
        this.comparison = new Comparison(next, next);
        this.watermark = watermark;
        this.run = run;
        this.atStart = watermark.get().orElse(start);
        this.highest = atStart;
    }

    @Override
    public boolean test(Item item) {
        if (!begun) {
            begun = true;
            resumed = run.get().resumeFrom().isPresent();
            unordered = run.get().settled(UNORDERED).isPresent();
        }
        Object value = next.valueIn(item);
        if (value == null || value.equals(previous)) {
            return true;
        }
        Integer order = comparison.order(value, highest, item);
        if (order == null || order > 0 || highest.equals("")) {
            highest = value;
            if (!resumed || !unordered) {
                watermark.set(Values.text(value));
            }
        } else if (!unordered && isBelowPrevious(value, item)) {
            unordered = true;
            if (resumed) {
                watermark.set(atStart);
            }
            run.get().settle(UNORDERED, () -> "");
        }
        previous = value;
        return true;
    }

    private boolean isBelowPrevious(Object value, Item item) {
        Integer order = previous == null ? null : comparison.order(value, previous, item);
        return order != null && order < 0;
    }
}
