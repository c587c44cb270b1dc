package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.value.Converter;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The limits that JDBC's metadata shows only by a type's name, as in H2, Oracle and SQL Server. */
public final class StandardLimits {
    private static final String ZONED_TIME = "TIME(\\(\\d\\))? WITH TIME ZONE";
    /** The types without a Java class whose text a database keeps or refuses, once the checks here have passed. */
    private static final String PARSED = "ENUM.*|INTERVAL.*|GEOMETRY.*|GEOGRAPHY|.*XML.*|U?ROWID";

    private StandardLimits() {}

    public static Converter<?> converter(
            TableColumn column, Converter<?> usual, Function<Class<?>, Converter<?>> converters) {
        String name = column.typeName().toUpperCase(Locale.ROOT);
        if (column.type() != ColumnType.OTHER || (name.matches(PARSED) && !name.endsWith(" ARRAY"))) {
            return usual;
        } else if (name.matches(ZONED_TIME)) {
            return ColumnConverter.zonedTime(column, converters);
        }
        throw column.notUnderstood();
    }

    public static Function<@Nullable Object, @Nullable String> silentChanges(TableColumn column) {
        String name = column.typeName().toUpperCase(Locale.ROOT);
        if (name.matches("BINARY|CHAR \\(\\) FOR BIT DATA") && column.type() == ColumnType.BINARY) {
            return value -> value instanceof byte[] bytes && bytes.length < column.size()
                    ? "would be filled up to %d bytes. Give it that length".formatted(column.size())
                    : null;
        } else if (name.startsWith("ENUM(")) {
            return value -> value instanceof String text && isWholeNumber(text) && !name.contains("'" + text + "'")
                    ? "is not one of the column's values, and would be taken for a place in their list"
                    : null;
        } else if (name.startsWith("INTERVAL")) {
            return value -> value instanceof String text ? interval(text, name, column.scale()) : null;
        } else if (name.equals("SMALLDATETIME")) {
            return value -> value instanceof LocalDateTime time
                            && !time.truncatedTo(ChronoUnit.MINUTES).equals(time)
                    ? "has seconds, which a smalldatetime would round. Truncate it in a step"
                    : null;
        } else if (name.equals("DATETIME") && column.scale() == 3) {
            return value -> value instanceof LocalDateTime time && !isTick(time.toLocalTime())
                    ? "would be rounded by a datetime, whose milliseconds end in 0, 3 or 7. Truncate it in a step"
                    : null;
        }
        return value -> null;
    }

    private static boolean isWholeNumber(String text) {
        String number = text.strip();
        return ColumnConverter.isDigits(number, number.startsWith("+") || number.startsWith("-") ? 1 : 0);
    }

    private static @Nullable String interval(String text, String type, int places) {
        // A literal such as INTERVAL '1 02' DAY TO HOUR is cut down to the column's fields.
        String fields = text.substring(text.lastIndexOf('\'') + 1).strip().toUpperCase(Locale.ROOT);
        if (text.contains("'") && !type.equals("INTERVAL " + fields)) {
            return "has other fields than the column's " + type;
        }
        return ColumnConverter.hasMorePlaces(text, places) ? ColumnConverter.tooFine(places) : null;
    }

    /** SQL Server's datetime counts in 300ths of a second. */
    private static boolean isTick(LocalTime time) {
        int last = time.get(ChronoField.MILLI_OF_SECOND) % 10;
        return last == 0 || last == 3 || last == 7;
    }
}
