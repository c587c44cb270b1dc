package dev.dataflow.staging.internal;

import dev.dataflow.RejectedItemException;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Puts a column's values into SQLite, which has only integers, doubles, text and bytes. It notes their types on the
 * way, to give them back.
 */
final class StagedType {
    private static final MathContext DOUBLE_DIGITS = new MathContext(15);
    private static final long LARGEST_EXACT_DOUBLE = 1L << 53;
    private static final Set<Class<?>> RESTORED = Set.of(
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class,
            OffsetDateTime.class,
            Instant.class,
            Duration.class,
            UUID.class);
    private static final Pattern OFFSET = Pattern.compile(":\\d\\d(?:\\.\\d+)? ?[-+Z]");

    private final String column;
    private boolean wholes;
    private boolean hugeWholes;
    private boolean fractions;
    private boolean doubles;
    private boolean decimals;
    private boolean booleans;
    private boolean bytes;
    private int scale = Integer.MAX_VALUE;

    /** The class of all that was stored as text; String if there were several. */
    private @Nullable Class<?> texts;

    StagedType(String column) {
        this.column = column;
    }

    /** The value as SQLite can hold it exactly. */
    Object store(Object value) {
        if (value instanceof String) {
            texts = String.class;
            return value;
        } else if (value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte) {
            scale = 0;
            return whole(((Number) value).longValue());
        } else if (value instanceof BigDecimal decimal) {
            return store(decimal);
        } else if (value instanceof Boolean flag) {
            booleans = true;
            return flag ? 1L : 0L;
        } else if (value instanceof Double number && !number.isNaN()) {
            fractions = doubles = true;
            return number;
        } else if (value instanceof Float) {
            return store(Double.valueOf(value.toString()));
        } else if (value instanceof BigInteger number) {
            return store(new BigDecimal(number));
        } else if (value instanceof byte[]) {
            bytes = true;
            return value;
        }
        texts = texts == null || texts == value.getClass() ? value.getClass() : String.class;
        return Values.text(value);
    }

    private Long whole(long number) {
        wholes = true;
        hugeWholes |= number > LARGEST_EXACT_DOUBLE || number < -LARGEST_EXACT_DOUBLE;
        return number;
    }

    private Object store(BigDecimal number) {
        long wholeDigits = (long) number.precision() - number.scale();
        boolean mayBeLong = wholeDigits <= 19 && (number.scale() <= 0 || wholeDigits > DOUBLE_DIGITS.getPrecision());
        boolean isLong = mayBeLong && number.compareTo(BigDecimal.valueOf(number.longValue())) == 0;
        if (!isLong && !fitsDouble(number, wholeDigits)) {
            throw new RejectedItemException(
                    "Column '%s': %s has more digits than SQLite keeps in a number. Stage it as text."
                            .formatted(column, Values.quote(number)));
        }
        decimals = true;
        fractions |= !isLong;
        scale = Math.min(scale, Math.max(0, number.scale()));
        return isLong ? (Object) whole(number.longValue()) : (Object) number.doubleValue();
    }

    private static boolean fitsDouble(BigDecimal number, long wholeDigits) {
        if (number.precision() <= DOUBLE_DIGITS.getPrecision() && Math.abs(wholeDigits) < 300) {
            return true;
        }
        return Double.isFinite(number.doubleValue())
                && meant(number.doubleValue()).compareTo(number) == 0;
    }

    /** Before Java 19, a double's text may have more digits than it needs: 2E23 prints as 1.9999999999999998E23. */
    private static BigDecimal meant(double number) {
        BigDecimal printed = BigDecimal.valueOf(number);
        BigDecimal rounded = printed.round(DOUBLE_DIGITS);
        return rounded.doubleValue() == number ? rounded : printed;
    }

    /**
     * The affinity that changes none of the stored values. SQLite finds the text '7' equal to the number 7 only if the
     * number's column has a numeric one.
     */
    String affinity() {
        boolean numbers = wholes || fractions || booleans;
        if (bytes || (numbers && texts != null) || (fractions && (hugeWholes || booleans || (wholes && doubles)))) {
            return "BLOB";
        }
        return fractions ? "REAL" : numbers ? "INTEGER" : texts != null ? "TEXT" : "BLOB";
    }

    /** Gives selected values their Java type back. One that SQL has made unfit for it stays as it is. */
    UnaryOperator<Object> restorer() {
        Converter<?> ofText = converter();
        return value -> {
            if (value instanceof Number number) {
                return restore(number);
            }
            try {
                Object typed = ofText == null ? null : ofText.convert(value);
                return typed == null ? value : typed;
            } catch (RejectedItemException e) {
                return value;
            }
        };
    }

    private @Nullable Converter<?> converter() {
        if (texts == null) {
            return null;
        }
        Class<?> type = texts == Timestamp.class ? Instant.class : texts;
        Converter<?> converter = RESTORED.contains(type) ? Values.converter(type, column) : null;
        if (converter == null || (type != Instant.class && type != OffsetDateTime.class)) {
            return converter;
        }
        // A time that SQL has left without an offset must not become UTC unasked.
        return value -> {
            Object typed =
                    OFFSET.matcher(value instanceof String text ? text : "").find() ? converter.convert(value) : null;
            return texts == Timestamp.class && typed instanceof Instant instant ? Timestamp.from(instant) : typed;
        };
    }

    /** Whether it has been given dates or times without an offset, and no text. */
    boolean isLocalTime() {
        return texts == LocalDate.class || texts == LocalDateTime.class;
    }

    private Object restore(Number number) {
        if (number instanceof Double real) {
            return decimals && !doubles && Double.isFinite(real) ? scaled(meant(real)) : real;
        }
        long whole = number.longValue();
        if (booleans && !wholes && !fractions && (whole == 0 || whole == 1)) {
            return whole == 1;
        }
        return decimals && !doubles ? scaled(BigDecimal.valueOf(whole)) : (Object) whole;
    }

    private BigDecimal scaled(BigDecimal number) {
        BigDecimal shortest = number.scale() == scale ? number : number.stripTrailingZeros();
        return shortest.scale() < scale ? shortest.setScale(scale) : shortest;
    }
}
