package dev.dataflow.value.internal;

import dev.dataflow.Row;
import dev.dataflow.internal.AsciiText;
import dev.dataflow.value.JsonText;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns typed values into text. */
public final class ValueFormatter {
    static final String HEX_PREFIX = "\\x";

    private ValueFormatter() {}

    public static String of(Object value, String listSeparator) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof Number number) {
            return of(number);
        } else if (value instanceof LocalDate date) {
            String text = AsciiText.of(date);
            return text == null ? date.toString() : text;
        } else if (value instanceof Boolean flag) {
            return flag.toString();
        } else if (value instanceof LocalDateTime time) {
            return of(time);
        } else if (value instanceof OffsetDateTime time) {
            return of(time.toLocalDateTime()) + time.getOffset().getId();
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        return ofRarer(value, listSeparator);
    }

    private static String ofRarer(Object value, String listSeparator) {
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof byte[] bytes) {
            return HEX_PREFIX + HexFormat.of().formatHex(bytes);
        } else if (value instanceof Date) {
            return of(DateConverter.modern(value), listSeparator);
        } else if (value instanceof Optional<?> optional) {
            return optional.map(present -> of(present, listSeparator)).orElse("");
        } else if (isStructure(value)) {
            return JsonText.write(value);
        }
        List<@Nullable Object> elements = elements(value);
        return elements == null
                ? value.toString()
                : join(elements, listSeparator, element -> of(element, listSeparator));
    }

    /** Always with seconds, which {@code toString} leaves out when they are zero. */
    private static String of(LocalDateTime time) {
        String text = AsciiText.of(time);
        return text == null ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time) : text;
    }

    private static String of(Number number) {
        if (number instanceof BigDecimal decimal) {
            String text = decimal.toString();
            boolean plain = text.indexOf('E') < 0 || Math.abs((long) decimal.scale()) > NumberText.MAX_DIGITS;
            return plain ? text : decimal.toPlainString();
        }
        String text = number.toString();
        if ((number instanceof Double || number instanceof Float) && text.indexOf('E') >= 0) {
            double size = Math.abs(number.doubleValue());
            return size >= 1e-7 && size < 1e15
                    ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                    : text;
        }
        return text;
    }

    /** The elements of a collection or an array; null for any other value. */
    public static @Nullable List<@Nullable Object> elements(Object value) {
        if (value instanceof Collection<?> collection) {
            return new ArrayList<>(collection);
        }
        if (!value.getClass().isArray() || value instanceof byte[]) {
            return null;
        }
        List<@Nullable Object> elements = new ArrayList<>();
        for (int i = 0; i < Array.getLength(value); i++) {
            elements.add(Array.get(value, i));
        }
        return elements;
    }

    /** A list that could not be split again into the same elements is written as JSON. */
    public static String join(List<@Nullable Object> elements, String separator, Function<Object, String> spelling) {
        StringJoiner joined = new StringJoiner(separator);
        for (Object element : elements) {
            if (element == null || isStructure(element) || elements(element) != null) {
                return JsonText.write(elements);
            }
            String text = spelling.apply(element);
            if (text.isEmpty() || text.contains(separator)) {
                return JsonText.write(elements);
            }
            joined.add(text);
        }
        String text = joined.toString();
        return NestedConverter.jsonList(text) == null ? text : JsonText.write(elements);
    }

    private static boolean isStructure(Object value) {
        return value instanceof Map<?, ?> || value instanceof Row || value instanceof Record;
    }
}
