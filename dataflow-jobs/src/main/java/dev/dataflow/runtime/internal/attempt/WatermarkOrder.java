package dev.dataflow.runtime.internal.attempt;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a watermark that no clock can cap, such as a version. After a break, a job does not see what has changed
 * among the rows that it had passed, and a greater value from a later row would hide that from the next job. A change
 * has a greater value than any seen before it, so those from before the break are safe, as is any that is read in order.
 */
final class WatermarkOrder {
    /** Each of these two holds the watermark as it was set by then, or is empty. */
    private static final String AT_BREAK = "watermark.break";

    private static final String AT_FIRST_PAGE = "watermark.page";
    private static final String UNORDERED = "watermark.unordered";
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private final Map<String, String> notes;
    private final BiConsumer<String, String> notices;
    private boolean declared;
    private @Nullable String followed;
    private @Nullable Predicate<String> isInOrder;

    /** @param notes are stored with each checkpoint */
    WatermarkOrder(Map<String, String> notes, BiConsumer<String, String> notices) {
        this.notes = notes;
        this.notices = notices;
    }

    static boolean isNumber(String value) {
        return NUMBER.matcher(value).matches();
    }

    void resumes(String soFar) {
        notes.putIfAbsent(AT_BREAK, soFar);
    }

    void pageTurns(String soFar) {
        notes.putIfAbsent(AT_FIRST_PAGE, soFar);
    }

    void declare(boolean inOrder) {
        declared = inOrder;
        if (!inOrder) {
            notes.put(UNORDERED, "");
        }
    }

    void follows(String column) {
        followed = column;
    }

    /** Whether the value is known to be the greatest of a field, and not, say, a token from the source. */
    boolean followsField() {
        return followed != null;
    }

    boolean followsId() {
        return followed != null && followed.matches("(?i:(.*_)?id)|.*[a-z]Id");
    }

    void resumesBy(String column, Predicate<String> isLatest) {
        String field = followed;
        isInOrder = field == null ? isLatest : value -> field.equalsIgnoreCase(column);
    }

    void saw(String value) {
        if (isInOrder != null && isInOrder.test(value)) {
            notes.put(AT_BREAK, value);
        }
    }

    /**
     * What to leave in place of the value, which may be the value itself.
     *
     * @param from what the job began with
     * @param seenEarlier the greatest value that the job before it saw
     */
    Optional<String> hold(String value, Optional<String> from, Supplier<Optional<String>> seenEarlier) {
        boolean unordered = notes.containsKey(UNORDERED);
        if (declared && !unordered) {
            return Optional.of(value);
        }
        Optional<String> held = Optional.of(value);
        if (notes.containsKey(AT_FIRST_PAGE) && isNumber(value)) {
            if (unordered) {
                // Without the earlier job's value, a source that is nearly in order would gain one page for each job.
                Optional<String> firstPage = noted(AT_FIRST_PAGE).or(() -> from);
                Optional<String> earlier = seenEarlier.get().filter(WatermarkOrder::isNumber);
                held = lower(
                        value,
                        earlier.filter(seen -> !isAtMost(seen, firstPage)).or(() -> firstPage));
                report(value, held, "Its pages did not come in the order of the watermark");
            } else if (!noted(AT_FIRST_PAGE).equals(held)) {
                notices.accept(
                        "watermark",
                        "The pages were taken to come in the order of the watermark. If the source does not promise that,"
                                + " a change made during a job can be missed. Say which with 'ordered' or readsInOrder.");
            }
        }
        if (notes.containsKey(AT_BREAK) && held.isPresent()) {
            String before = held.get();
            held = lower(before, noted(AT_BREAK).or(() -> from));
            report(before, held, "It resumed, and is not known to read in the order of the watermark");
        }
        return held;
    }

    Optional<String> atBreak() {
        return noted(AT_BREAK);
    }

    /** Checks a value from the final action against what was safe before it, since the source may have changed meanwhile. */
    Optional<String> holdAfterReading(String value, Optional<String> safe) {
        if (declared || !isNumber(value)) {
            return Optional.of(value);
        }
        if (safe.isEmpty()) {
            notices.accept(
                    "watermark",
                    "The watermark %s was set after the source was read, and is taken to pass no change made meanwhile. Set it in build, or where the partitions are listed."
                            .formatted(value));
            return Optional.of(value);
        }
        Optional<String> held = lower(value, safe);
        report(value, held, "The final action set it after the source was read");
        return held;
    }

    private void report(String value, Optional<String> held, String why) {
        if (!held.equals(Optional.of(value))) {
            notices.accept(
                    "watermark",
                    ("The job left the watermark %s, not %s, so the next job reads some rows again. %s. Read in that"
                                    + " order, and say so with 'ordered' or readsInOrder unless the source is a table.")
                            .formatted(held.map(safe -> "at " + safe).orElse("unset"), value, why));
        }
    }

    private Optional<String> noted(String key) {
        return Optional.ofNullable(notes.get(key)).filter(value -> !value.isEmpty());
    }

    private static Optional<String> lower(String value, Optional<String> safe) {
        return isAtMost(value, safe) ? Optional.of(value) : safe;
    }

    private static boolean isAtMost(String value, Optional<String> limit) {
        return isNumber(value)
                && limit.filter(WatermarkOrder::isNumber)
                        .filter(number -> new BigDecimal(value).compareTo(new BigDecimal(number)) <= 0)
                        .isPresent();
    }
}
