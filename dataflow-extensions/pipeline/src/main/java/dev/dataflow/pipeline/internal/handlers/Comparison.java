package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.RejectedItemException;
import dev.dataflow.handler.Item;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compares two operands by what they hold: as numbers, truth values, times or text. */
public record Comparison(Operand left, Operand right) {
    private static final Pattern WITH_OFFSET = Pattern.compile(".*\\d:\\d\\d.*(Z|[+-]\\d\\d(:?\\d\\d)?)");

    boolean isEqual(Item item) {
        Object a = left.valueIn(item);
        Object b = right.valueIn(item);
        if (a == null || b == null) {
            return a == null && b == null;
        }
        if (a instanceof String first && b instanceof String second) {
            return isSameText(first, second);
        }
        try {
            Integer order = order(a, b, item);
            return order != null && order == 0;
        } catch (RejectedItemException e) {
            // Text that is no number is simply not equal to one.
            return false;
        }
    }

    /** An accent may be saved as part of its letter or after it, and looks the same either way. */
    private static boolean isSameText(String a, String b) {
        return a.equals(b)
                || (!isAscii(b)
                        && Normalizer.normalize(a, Normalizer.Form.NFC)
                                .equals(Normalizer.normalize(b, Normalizer.Form.NFC)));
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80) {
                return false;
            }
        }
        return true;
    }

    /** Less than, equal to or greater than 0, as the left is to the right; null if either is empty. */
    @Nullable
    Integer order(Item item) {
        Object a = left.valueIn(item);
        Object b = right.valueIn(item);
        return a == null || b == null ? null : order(a, b, item);
    }

    /** @throws RejectedItemException if one value cannot be given the type of the other */
    @SuppressWarnings("unchecked") // Both are converted to one comparable type.
    public @Nullable Integer order(Object a, Object b, Item item) {
        Class<?> type = commonType(a, b);
        Object first = left.convert(a, type, item);
        Object second = right.convert(b, type, item);
        return first == null || second == null ? null : ((Comparable<Object>) first).compareTo(second);
    }

    private Class<?> commonType(Object a, Object b) {
        if (a instanceof Number || b instanceof Number) {
            return BigDecimal.class;
        }
        if (a instanceof Boolean || b instanceof Boolean) {
            return Boolean.class;
        }
        String first = Values.text(a);
        String second = Values.text(b);
        if (Values.isDate(first) && Values.isDate(second)) {
            boolean firstIsInstant = WITH_OFFSET.matcher(first).matches();
            boolean secondIsInstant = WITH_OFFSET.matcher(second).matches();
            if (firstIsInstant == secondIsInstant) {
                return firstIsInstant ? Instant.class : LocalDateTime.class;
            }
        }
        boolean numbers = !left.quoted && !right.quoted && Values.isNumber(first) && Values.isNumber(second);
        return numbers ? BigDecimal.class : String.class;
    }
}
