package dev.dataflow.staging;

import dev.dataflow.RejectedItemException;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How values go into SQLite, which has only integers, doubles, text and bytes, and how they get their type back. A
 * column's declared type remembers it. The word BLOB in that type keeps SQLite from converting anything itself.
 */
final class Kind {
    private static final String TEXT = "TEXT";
    private static final String ANY = "BLOB";
    private static final String DECIMAL = "BLOB_DECIMAL_";
    private static final int DOUBLE_DIGITS = 15;
    private static final Map<String, Class<?>> RESTORED = Map.of(
            "BLOB_BOOLEAN", Boolean.class,
            "BLOB_DATE", LocalDate.class,
            "BLOB_TIME", LocalTime.class,
            "BLOB_TIMESTAMP", LocalDateTime.class,
            "BLOB_OFFSET", OffsetDateTime.class,
            "BLOB_INSTANT", Instant.class,
            "BLOB_UUID", UUID.class);

    private Kind() {}

    /** The type to declare for a column that begins with these values, none of them null. */
    static String declare(List<Object> values, boolean fromText) {
        if (values.isEmpty()) {
            return fromText ? TEXT : ANY;
        }
        if (values.stream().allMatch(String.class::isInstance)) {
            return TEXT;
        }
        if (values.stream().allMatch(value -> value instanceof BigDecimal || value instanceof Long)) {
            int scale = values.stream()
                    .mapToInt(value -> value instanceof BigDecimal decimal ? Math.max(0, decimal.scale()) : 0)
                    .min()
                    .orElseThrow();
            return values.stream().allMatch(Long.class::isInstance) ? ANY : DECIMAL + scale;
        }
        return RESTORED.entrySet().stream()
                .filter(kind -> values.stream().allMatch(kind.getValue()::isInstance))
                .map(Map.Entry::getKey)
                .findAny()
                .orElse(ANY);
    }

    static boolean isText(String declared) {
        return declared.equals(TEXT);
    }

    /** The value as SQLite can hold it exactly. */
    static @Nullable Object stored(@Nullable Object value, String column) {
        if (value == null || value instanceof String || value instanceof Long || value instanceof Integer) {
            return value;
        } else if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        } else if (value instanceof Double number) {
            return number.isNaN() ? "NaN" : number;
        } else if (value instanceof BigDecimal decimal) {
            return stored(decimal, column);
        } else if (value instanceof BigInteger || value instanceof Short || value instanceof Byte) {
            return stored(new BigDecimal(value.toString()), column);
        } else if (value instanceof Float number) {
            return stored((Object) Double.valueOf(number.toString()), column);
        }
        return value instanceof byte[] ? value : Values.text(value);
    }

    private static Object stored(BigDecimal number, String column) {
        double nearest = number.doubleValue();
        long wholeDigits = (long) number.precision() - number.scale();
        boolean mayBeLong = wholeDigits <= 19 && (number.scale() <= 0 || wholeDigits > DOUBLE_DIGITS);
        if (mayBeLong && number.compareTo(BigDecimal.valueOf(number.longValue())) == 0) {
            return number.longValue();
        }
        if ((number.precision() <= DOUBLE_DIGITS && Math.abs(wholeDigits) < 300)
                || (Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(number) == 0)) {
            return nearest;
        }
        throw new RejectedItemException(
                "Column '%s': %s has more digits than SQLite keeps in a number. Stage it as text."
                        .formatted(column, Values.quote(number)));
    }

    /** Gives the values of a column of this declared type their Java type back. One that SQL made unfit stays as it is. */
    static UnaryOperator<Object> restorer(String declared) {
        if (declared.startsWith(DECIMAL)) {
            int scale = Integer.parseInt(declared.substring(DECIMAL.length()));
            return value -> value instanceof Number number ? decimal(number, scale) : value;
        }
        Class<?> type = RESTORED.get(declared);
        if (type == null) {
            return value -> value instanceof Integer number ? (Object) number.longValue() : value;
        }
        var converter = Values.converter(type, declared);
        return value -> {
            try {
                Object typed = converter.convert(value);
                return typed == null ? value : typed;
            } catch (RejectedItemException e) {
                return value;
            }
        };
    }

    private static Object decimal(Number number, int scale) {
        if (!Double.isFinite(number.doubleValue())) {
            return number;
        }
        BigDecimal decimal = new BigDecimal(number.toString()).stripTrailingZeros();
        return decimal.scale() < scale ? decimal.setScale(scale) : decimal;
    }
}
