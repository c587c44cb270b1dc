package dev.dataflow.jdbc.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.dataflow.RejectedItemException;
import dev.dataflow.jdbc.internal.SqlLiterals;
import dev.dataflow.value.Converter;
import dev.dataflow.value.JsonText;
import dev.dataflow.value.Values;
import dev.dataflow.value.internal.DurationConverter;
import dev.dataflow.value.internal.NumberText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a value fit to be stored in one column, or rejects its row: no value is cut short or rounded. */
public final class ColumnConverter {
    private static final int MICROSECOND_DIGITS = 6;
    private static final int[] NANOS_PER_UNIT = {
        1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1
    };

    /** PostgreSQL's limits for a numeric, which are the widest. */
    private static final int MOST_WHOLE_DIGITS = 131_072;

    private static final int MOST_DECIMALS = 16_383;

    private final TypeSystem types;
    private final TableColumn column;
    private final ColumnType type;
    private final boolean isKey;
    private final @Nullable Converter<?> converter;
    private final Function<@Nullable Object, @Nullable String> silentChanges;

    public ColumnConverter(
            TypeSystem types, TableColumn column, boolean isKey, Function<Class<?>, Converter<?>> converters) {
        this.types = types;
        this.column = column;
        this.type = column.type();
        this.isKey = isKey;
        this.silentChanges = types.silentChanges(column);
        Converter<?> usual = switch (type) {
            case FLAG -> flag(converters.apply(Boolean.class));
            case ARRAY -> converters.apply(List.class);
            case JSON -> value -> value == null || value instanceof String ? value : JsonText.write(value);
            case OTHER ->
                value -> value == null
                        ? null
                        : Values.text(value instanceof Duration span ? span.truncatedTo(ChronoUnit.MICROS) : value);
            case ANY -> value -> value == null || isPlain(value) ? value : Values.text(value);
            default -> converters.apply(type.javaType());
        };
        this.converter = types.converter(column, usual, converters);
    }

    private ColumnConverter(TypeSystem types, TableColumn column) {
        this.types = types;
        this.column = column;
        this.type = column.type();
        this.isKey = false;
        this.silentChanges = value -> null;
        this.converter = null;
    }

    /** For values that have passed such a converter before or come from the table, in the form that {@link TypeSystem#toKeep} gives. */
    public static ColumnConverter ofKept(TypeSystem types, TableColumn column) {
        return new ColumnConverter(types, column);
    }

    private Object kept(Object value) {
        if (value instanceof Number whole && type == ColumnType.SMALLINT) {
            return whole.shortValue();
        }
        return value instanceof Number whole && type == ColumnType.INTEGER
                ? (Object) whole.intValue()
                : types.toWrite(value);
    }

    public @Nullable Object of(@Nullable Object given) {
        if (converter == null) {
            return given == null ? null : kept(given);
        }
        if (type == ColumnType.TIME && given != null) {
            given = onClock(given);
        }
        if (given instanceof String text && types.isSpecial(type, text)) {
            return special(text);
        }
        Object value = given == null ? null : converter.convert(given);
        if (value == null) {
            checkNull();
            return null;
        }
        value = switch (type) {
            case TEXT, JSON, ARRAY, OTHER -> text((String) value);
            case DECIMAL -> decimal(column, (BigDecimal) value);
            case TIME, TIMESTAMP, INSTANT -> time(column, (Temporal) value, given instanceof String);
            default -> value;
        };
        String objection = types.objection(value);
        objection = objection == null ? silentChanges.apply(value) : objection;
        if (objection != null) {
            throw column.unfit(value, objection);
        }
        return types.toWrite(value);
    }

    private String special(String text) {
        if (hasMorePlaces(text, column.scale())) {
            throw column.unfit(text, tooFine(column.scale()));
        }
        return text;
    }

    private void checkNull() {
        if (isKey) {
            throw new RejectedItemException("Column '%s' is empty, but is needed as the key.".formatted(column.name()));
        }
        String change = silentChanges.apply(null);
        if (change != null) {
            throw new RejectedItemException("Column '%s' is empty, and %s.".formatted(column.name(), change));
        }
    }

    private String text(String text) {
        if (text.length() > column.size()
                && type == ColumnType.TEXT
                && text.codePointCount(0, text.length()) > column.size()) {
            throw column.unfit(text, "is longer than %d characters".formatted(column.size()));
        }
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw column.unfit(text, "holds half of a surrogate pair, which is no character");
            }
        }
        return text;
    }

    public static BigDecimal decimal(TableColumn column, BigDecimal number) {
        boolean fixed = column.scale() != TableColumn.UNLIMITED;
        long wholeDigits = fixed ? (long) column.size() - column.scale() : MOST_WHOLE_DIGITS;
        if ((long) number.precision() - number.scale() > wholeDigits && number.signum() != 0) {
            throw column.unfit(number, "has more than %d digits before the point".formatted(wholeDigits));
        }
        int decimals = fixed ? column.scale() : MOST_DECIMALS;
        if (!fixed
                && number.precision() > column.size()
                && number.stripTrailingZeros().precision() > column.size()) {
            throw column.unfit(number, "has more than %d digits. Round it in a step".formatted(column.size()));
        }
        if (number.scale() <= decimals) {
            return fixed ? number.setScale(decimals) : number;
        }
        BigDecimal stripped = number.stripTrailingZeros();
        if (stripped.scale() > decimals && number.signum() != 0) {
            throw column.unfit(number, "has more than %d decimal places. Round it in a step".formatted(decimals));
        }
        return stripped.setScale(decimals);
    }

    private static Temporal time(TableColumn column, Temporal time, boolean wasText) {
        int digits = Math.min(column.scale(), NANOS_PER_UNIT.length - 1);
        int nanos = time.get(ChronoField.NANO_OF_SECOND);
        int beyond = nanos % NANOS_PER_UNIT[digits];
        if (beyond == 0) {
            return time;
        }
        // Java's clock gives nanoseconds, and few databases have a column that could take them.
        if (!wasText && digits >= MICROSECOND_DIGITS) {
            return time.with(ChronoField.NANO_OF_SECOND, nanos - beyond);
        }
        throw column.unfit(time, tooFine(digits));
    }

    /** For a time of day with an offset, which is sent as text. Without one, the session's zone would decide. */
    public static Converter<String> zonedTime(TableColumn column, Function<Class<?>, Converter<?>> converters) {
        Converter<?> times = converters.apply(OffsetTime.class);
        return value -> times.convert(value) instanceof Temporal time
                ? SqlLiterals.of(time(column, time, value instanceof String))
                : null;
    }

    /** A duration, also in the spelling that a file or a rejection gives it, as the time that long after midnight. */
    private Object onClock(Object given) {
        Object value = given instanceof String text && text.startsWith("PT")
                ? requireNonNull(Values.converter(Duration.class, column.name()).convert(text))
                : given;
        if (!(value instanceof Duration span)) {
            return given;
        } else if (!span.isNegative() && span.toDays() == 0) {
            return given instanceof String ? DurationConverter.clock(span) : LocalTime.MIDNIGHT.plus(span);
        }
        boolean dropsNanos = given instanceof Duration && column.scale() >= MICROSECOND_DIGITS;
        return DurationConverter.clock(dropsNanos ? span.truncatedTo(ChronoUnit.MICROS) : span);
    }

    /** Whether the digits after the text's point go on, with more than zeros, past so many places. */
    public static boolean hasMorePlaces(String text, int places) {
        int point = text.indexOf('.');
        for (int i = point + 1; point >= 0 && i < text.length() && Character.isDigit(text.charAt(i)); i++) {
            if (i - point > places && text.charAt(i) != '0') {
                return true;
            }
        }
        return false;
    }

    public static String tooFine(int places) {
        return "has more than %d decimal places of a second. Truncate it in a step".formatted(places);
    }

    private static Converter<Long> flag(Converter<?> truth) {
        return value -> {
            if (value instanceof Boolean flag) {
                return flag ? 1L : 0L;
            }
            String text = value == null ? "" : Values.text(value);
            if (text.length() < 19 && isDigits(text, text.startsWith("-") ? 1 : 0)) {
                return Long.valueOf(text);
            }
            Object flag = truth.convert(value);
            return flag == null ? null : Long.valueOf(flag.equals(true) ? 1 : 0);
        };
    }

    /** Whether the text has digits, and nothing else, from this index on. */
    public static boolean isDigits(String text, int start) {
        return text.length() > start && NumberText.allDigits(text, start);
    }

    private static boolean isPlain(Object value) {
        return (value instanceof Number && !(value instanceof BigInteger))
                || value instanceof Boolean
                || value instanceof byte[];
    }
}
