package dev.dataflow.value.internal;

import dev.dataflow.RunContext;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Converts one column's values to numbers. */
final class NumberConverter {
    private static final long NOT_PLAIN = Long.MIN_VALUE;
    private static final int MAX_LONG_DIGITS = 18;
    private static final int DOUBLE_DIGITS = 15;
    private static final int FLOAT_DIGITS = 6;

    private final NumberSpelling spelling;

    /** The run, if any file of it may yet put the spelling in doubt. */
    private final @Nullable RunContext watched;

    /** The column, until the job has been told that its spelling is a guess. */
    private @Nullable SourceColumn guessed;

    NumberConverter(SourceColumn column) {
        this.spelling = NumberSpelling.of(column);
        this.watched = spelling == NumberSpelling.UNSHOWN && column.isDetached() ? column.context() : null;
        this.guessed = spelling.isGuessFor(column) ? column : null;
    }

    BigDecimal decimal(Object value) {
        if (value instanceof String text) {
            boolean inDoubt = watched != null
                    && watched.settled(NumberSpelling.COMMAS_SEEN).isPresent();
            BigDecimal number = (inDoubt ? NumberSpelling.DETACHED : spelling).parse(text);
            SourceColumn column = guessed;
            if (column != null && text.indexOf('.') >= 0) {
                noticeIfDoubtful(column, text, number);
            }
            return number;
        }
        if (value instanceof BigDecimal decimal) {
            return decimal;
        }
        if (value instanceof Boolean flag) {
            return flag ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        if (value instanceof Long || value instanceof Integer) {
            return BigDecimal.valueOf(((Number) value).longValue());
        }
        if (value instanceof Number) {
            return NumberSpelling.POINT.parse(Values.text(value));
        }
        throw new UnfitValueException("is not a number");
    }

    private void noticeIfDoubtful(SourceColumn column, String text, BigDecimal number) {
        NumberText numeral = number.scale() == 0 || number.scale() == 3 ? NumberText.parse(text) : null;
        if (numeral != null && numeral.doubtful()) {
            guessed = null;
            column.guessed(
                    text,
                    number.scale() == 0 ? "as thousands" : "as decimals",
                    "though the first rows of their file do not show its decimal mark",
                    "locale");
        }
    }

    BigInteger whole(Object value) {
        BigDecimal number = decimal(value);
        // JSON may give 1e99999999, which would take minutes to spell out.
        if (Math.abs((long) number.scale()) > NumberText.MAX_DIGITS) {
            throw new UnfitValueException(
                    "has more than the %d digits that a number may have".formatted(NumberText.MAX_DIGITS));
        }
        try {
            return number.toBigIntegerExact();
        } catch (ArithmeticException e) {
            throw new UnfitValueException("is not a whole number");
        }
    }

    long whole(Object value, long min, long max) {
        long plain = plain(value);
        if (plain != NOT_PLAIN && plain >= min && plain <= max) {
            return plain;
        }
        BigInteger whole = whole(value);
        if (whole.bitLength() >= Long.SIZE || whole.longValue() < min || whole.longValue() > max) {
            throw new UnfitValueException("is outside the range from " + min + " to " + max);
        }
        return whole.longValue();
    }

    private static long plain(Object value) {
        if (!(value instanceof String text)) {
            return value instanceof Long || value instanceof Integer ? ((Number) value).longValue() : NOT_PLAIN;
        }
        int length = text.length();
        int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
        if (length == start || length - start > MAX_LONG_DIGITS) {
            return NOT_PLAIN;
        }
        long result = 0;
        for (int i = start; i < length; i++) {
            char c = text.charAt(i);
            if (!NumberText.isDigit(c)) {
                return NOT_PLAIN;
            }
            result = result * 10 + (c - '0');
        }
        return start == 0 ? result : -result;
    }

    Double toDouble(Object value) {
        Double special = special(value);
        if (special != null) {
            return special;
        }
        BigDecimal exact = decimal(value);
        double nearest = exact.doubleValue();
        if (!isHeld(exact, nearest, DOUBLE_DIGITS)) {
            throw new UnfitValueException("does not fit a double. Use a decimal type");
        }
        return nearest;
    }

    Float toFloat(Object value) {
        Double special = special(value);
        if (special != null) {
            return special.floatValue();
        }
        BigDecimal exact = decimal(value);
        float nearest = exact.floatValue();
        if (!isHeld(exact, nearest, FLOAT_DIGITS)) {
            throw new UnfitValueException("does not fit a float. Use a decimal type");
        }
        return nearest;
    }

    /** Whoever asks for floating point accepts the nearest fraction, but not another whole number, zero or infinity. */
    private static boolean isHeld(BigDecimal exact, double nearest, int safeDigits) {
        if (Double.isInfinite(nearest) || (nearest == 0 && exact.signum() != 0)) {
            return false;
        }
        if (exact.scale() != 0 || exact.precision() <= safeDigits) {
            return true;
        }
        BigDecimal held = new BigDecimal(nearest);
        int zeros = exact.stripTrailingZeros().scale();
        return held.setScale(zeros, RoundingMode.HALF_EVEN).compareTo(exact) == 0;
    }

    /** The values that floating point has and decimals lack. */
    private static @Nullable Double special(Object value) {
        if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            return Double.isFinite(number) && number != 0 ? null : number;
        }
        if (!(value instanceof String text)
                || (NumberText.isDigit(text.charAt(text.length() - 1)) && !text.equals("-0.0"))) {
            return null;
        }
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "infinity", "+infinity", "inf" -> Double.POSITIVE_INFINITY;
            case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
            case "-0.0" -> -0.0;
            default -> null;
        };
    }
}
