package dev.dataflow.pipeline;

import dev.dataflow.RunContext;
import dev.dataflow.Watermark;
import dev.dataflow.handler.Item;
import dev.dataflow.value.Values;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Moves the job's watermark up to the greatest value among its items. It lets every item go on.
 *
 * <p>A resumed attempt does not see what has changed among the rows that earlier ones passed. Unless rows are read in the
 * order of this value, a greater one that it does see would hide those changes from the next job, so it raises nothing.
 */
final class HighestValue implements Predicate<Item> {
    private static final String UNORDERED = "pipeline watermark is unordered";

    private final Operand next;
    private final Comparison comparison;
    private final Watermark watermark;
    private final Supplier<RunContext> run;
    private final String atStart;
    private Object highest;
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
        if (value != null && !value.equals(highest)) {
            Integer order = comparison.order(value, highest, item);
            if (order == null || order > 0 || highest.equals("")) {
                highest = value;
                if (!resumed || !unordered) {
                    watermark.set(Values.text(value));
                }
            } else if (order < 0 && !unordered && !highest.equals(atStart)) {
                unordered = true;
                if (resumed) {
                    watermark.set(atStart);
                }
                run.get().settle(UNORDERED, () -> "");
            }
        }
        return true;
    }
}
