package dev.dataflow.internal.group;

import dev.dataflow.DataflowException;
import dev.dataflow.value.ToRow;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Spells a group's key as text that is the same only for the same key. */
final class KeyText {
    private static final String BETWEEN_PARTS = "\u001f";

    private static final int MAX_ZEROS = 100;

    private KeyText() {}

    /** The values that a list, an array or a record consists of; of any other key, itself. */
    static List<? extends @Nullable Object> partsOf(Object key) {
        if (key instanceof List<?> list) {
            return list;
        }
        if (key instanceof Object[] array) {
            return Arrays.asList(array);
        }
        if (key instanceof Record) {
            return new ArrayList<>(new ToRow().apply(key).toMap().values());
        }
        return List.of(key);
    }

    /** Empty if the key has no value at all. */
    static String of(@Nullable Object key) {
        if (key instanceof String text) {
            return text.isBlank() ? "" : text;
        }
        if (key instanceof BigDecimal number) {
            BigDecimal plain = number.stripTrailingZeros();
            return Math.abs(plain.scale()) > MAX_ZEROS ? plain.toString() : plain.toPlainString();
        }
        if (key instanceof Optional<?> optional) {
            return of(optional.orElse(null));
        }
        if (key instanceof List || key instanceof Object[] || key instanceof Record) {
            List<String> parts = new ArrayList<>();
            partsOf(key).forEach(part -> parts.add(of(part)));
            return join(parts);
        }
        if (key == null) {
            return "";
        }
        if (key instanceof Enum<?> constant) {
            return constant.name();
        }
        if (key instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        if (key instanceof Number
                || key instanceof Temporal
                || key instanceof UUID
                || key instanceof Boolean
                || key instanceof Character
                || key.getClass().getPackageName().matches("java\\.(sql|time|net)")) {
            return key.toString();
        }
        // The text of any other class might be the same for two keys.
        throw new DataflowException(
                "A %s cannot be the key of a group. Give text, a number, a date, a UUID or an enum, or a list or record of those."
                        .formatted(key.getClass().getName()));
    }

    static String join(List<String> parts) {
        for (String part : parts) {
            if (!part.isEmpty()) {
                return String.join(BETWEEN_PARTS, parts);
            }
        }
        return "";
    }

    /** What a key has in common with the cell that it was read from, though it was padded, trimmed or put in capitals. */
    static String loose(String text) {
        StringBuilder kept = new StringBuilder();
        text.codePoints()
                .filter(Character::isLetterOrDigit)
                .dropWhile(c -> c == '0')
                .map(Character::toLowerCase)
                .forEach(kept::appendCodePoint);
        // Zero is not the same as no value.
        return kept.isEmpty() && !text.isEmpty() ? "0" : kept.toString();
    }

    static String shown(String text) {
        return Values.quote(text.replace(BETWEEN_PARTS, ", "));
    }
}
