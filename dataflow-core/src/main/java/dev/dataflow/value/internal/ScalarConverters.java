package dev.dataflow.value.internal;

import dev.dataflow.value.Names;
import dev.dataflow.value.Values;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;

/** Converts values to the types whose spelling is the same in every file. */
final class ScalarConverters {
    private static final int UUID_LENGTH = 36;
    private static final int UUID_DIGITS = 32;

    private ScalarConverters() {}

    static Boolean bool(Object value) {
        String text = value instanceof Number ? Values.text(value).replaceFirst("\\.0+$", "") : Values.text(value);
        return switch (text) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default ->
                switch (text.strip().toLowerCase(Locale.ROOT)) {
                    case "true", "t", "yes", "y", "on", "1" -> true;
                    case "false", "f", "no", "n", "off", "0" -> false;
                    default -> throw new UnfitValueException("is not true or false, yes or no, 1 or 0");
                };
        };
    }

    static Character character(Object value) {
        String text = Values.text(value);
        if (text.length() != 1) {
            throw new UnfitValueException("is not a single character");
        }
        return text.charAt(0);
    }

    static UUID uuid(Object value) {
        String text = Values.text(value).strip();
        try {
            // UUID.fromString also takes groups that are too short or signed, and pads them.
            if (text.length() == UUID_LENGTH && hasUuidDashes(text) && text.indexOf('+') < 0) {
                return UUID.fromString(text);
            }
            if (text.length() == UUID_DIGITS) {
                return new UUID(
                        HexFormat.fromHexDigitsToLong(text, 0, 16), HexFormat.fromHexDigitsToLong(text, 16, 32));
            }
        } catch (IllegalArgumentException e) {
            throw new UnfitValueException("is not a UUID");
        }
        if (text.length() == UUID_LENGTH + 2 && text.startsWith("{") && text.endsWith("}")) {
            return uuid(text.substring(1, text.length() - 1));
        }
        throw new UnfitValueException("is not a UUID");
    }

    private static boolean hasUuidDashes(String text) {
        return text.charAt(8) == '-' && text.charAt(13) == '-' && text.charAt(18) == '-' && text.charAt(23) == '-';
    }

    static byte[] bytes(Object value) {
        if (!(value instanceof String text)) {
            throw new UnfitValueException("is not binary data");
        }
        try {
            return text.startsWith(ValueFormatter.HEX_PREFIX)
                    ? HexFormat.of().parseHex(text, ValueFormatter.HEX_PREFIX.length(), text.length())
                    : Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw new UnfitValueException("is not binary data, which is written as \\x and hex digits, or in Base64");
        }
    }

    static Function<Object, Object> constantOf(Class<?> type) {
        Object[] constants = type.getEnumConstants();
        List<String> names = Arrays.stream(constants).map(Values::text).toList();
        Names index = Names.of(names);
        return value -> {
            int found = index.indexOf(Values.text(value));
            if (found < 0) {
                throw new UnfitValueException("is not one of " + String.join(", ", names));
            }
            return constants[found];
        };
    }
}
