package dev.dataflow.pipeline.internal;

import dev.dataflow.Watermark;
import dev.dataflow.handler.Item;
import dev.dataflow.pipeline.internal.handlers.Comparison;
import dev.dataflow.pipeline.internal.handlers.Operand;
import dev.dataflow.value.Values;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Moves the job's watermark up to the greatest value among its items, and tells it if they come out of that order. It
 * lets every item go on.
 */
final class WatermarkTracker implements Predicate<Item> {
    private final Operand next;
    private final Comparison comparison;
    private final Watermark watermark;
    private Object highest;
    private @Nullable Object previous;
    private boolean unordered;

    /**
     * A resumed attempt starts from the stored value again. It may so end lower than the whole job would have, which
     * reads some rows twice and misses none.
     */
    WatermarkTracker(Operand next, Watermark watermark, String start) {
        this.next = next;
        this.comparison = new Comparison(next, next);
        this.watermark = watermark;
        this.highest = watermark.get().orElse(start);
    }

    @Override
    public boolean test(Item item) {
        Object value = next.valueIn(item);
        if (value == null || value.equals(previous)) {
            return true;
        }
        Integer order = comparison.order(sortable(value), sortable(highest), item);
        if (order == null || order > 0 || highest.equals("")) {
            highest = value;
            watermark.set(Values.text(value));
        } else if (!unordered && isBelowPrevious(value, item)) {
            unordered = true;
            watermark.readsInOrder(false);
        }
        previous = value;
        return true;
    }

    private boolean isBelowPrevious(Object value, Item item) {
        Integer order = previous == null ? null : comparison.order(sortable(value), sortable(previous), item);
        return order != null && order < 0;
    }

    /** An HTTP date, such as {@code Fri, 01 Jan 2072 10:30:00 GMT}, does not sort as text. */
    private static Object sortable(Object value) {
        try {
            return value instanceof String text && text.startsWith(", ", 3)
                    ? DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from)
                    : value;
        } catch (DateTimeException otherText) {
            return value;
        }
    }
}
