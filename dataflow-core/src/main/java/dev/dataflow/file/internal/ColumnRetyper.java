package dev.dataflow.file.internal;

import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a file's numbers and dates a type, so that a writer can spell them its own way. It does so only where the
 * reader was told how they are spelled, since {@code 1.10} may be a version.
 */
final class ColumnRetyper {
    /** A leading zero, a currency or a percent sign would be lost. */
    private static final Pattern BARE_NUMBER = Pattern.compile("-?(?!0\\d)\\d[\\d.,'\\h]*");

    private final WriteOptions options;
    private final RunContext context;
    private @Nullable Header header;
    private List<UnaryOperator<Object>> columns = List.of();

    private ColumnRetyper(WriteOptions options, RunContext context) {
        this.options = options;
        this.context = context;
    }

    /** Null if the options ask for no spelling. */
    static @Nullable ColumnRetyper of(WriteOptions options, RunContext context) {
        boolean asks = options.locale() != null || options.dateFormat() != null || options.zone() != null;
        return asks ? new ColumnRetyper(options, context) : null;
    }

    @SuppressWarnings("ReferenceEquality") // Two files may have the same titles and other spellings.
    Row apply(Row row) {
        Header own = row.header();
        if (own != header) {
            columns = IntStream.range(0, own.size())
                    .mapToObj(i -> typerOf(own, i))
                    .toList();
            header = own;
        }
        @Nullable Object[] values = new Object[row.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = row.get(i);
            values[i] = value == null ? null : columns.get(i).apply(value);
        }
        return row.hasGaps() ? withGaps(row, values) : own.row(values);
    }

    private static Row withGaps(Row row, @Nullable Object[] values) {
        Map<String, @Nullable Object> given = new HashMap<>();
        for (int i = 0; i < values.length; i++) {
            if (row.has(i)) {
                given.put(row.header().names().get(i), values[i]);
            }
        }
        return Objects.requireNonNull(row.header().rowOf(given));
    }

    private UnaryOperator<Object> typerOf(Header own, int column) {
        Header.TextSource source = own.textSource(column).orElse(null);
        if (source == null || (source.locale() == null && source.dateFormat() == null && source.zone() == null)) {
            return UnaryOperator.identity();
        }
        String name = own.names().get(column);
        List<Object> samples = source.firstRows().stream()
                .filter(row -> row.header().indexOf(name) >= 0)
                .flatMap(row -> Stream.ofNullable(row.get(name)))
                .toList();
        if (options.locale() != null && source.locale() != null && areMost(samples, ColumnRetyper::isNumber)) {
            return where(ColumnRetyper::isNumber, Values.converter(BigDecimal.class, own, column, context));
        }
        if ((options.dateFormat() != null || options.zone() != null) && areMost(samples, ColumnRetyper::isDate)) {
            Converter<?> days = Values.converter(LocalDate.class, own, column, context);
            Class<?> timed = options.zone() != null && source.zone() != null ? Instant.class : LocalDateTime.class;
            boolean onlyDays = samples.stream()
                    .filter(ColumnRetyper::isDate)
                    .allMatch(value -> typed(value, days) instanceof LocalDate);
            return where(ColumnRetyper::isDate, onlyDays ? days : Values.converter(timed, own, column, context));
        }
        return UnaryOperator.identity();
    }

    private static boolean areMost(List<Object> samples, Predicate<Object> kind) {
        return samples.stream().filter(kind).count() * 2 > samples.size();
    }

    private static boolean isNumber(Object value) {
        return value instanceof String text && BARE_NUMBER.matcher(text).matches() && Values.isNumber(text);
    }

    private static boolean isDate(Object value) {
        return value instanceof String text ? !Values.isNumber(text) && Values.isDate(text) : value instanceof Temporal;
    }

    private static UnaryOperator<Object> where(Predicate<Object> kind, Converter<?> converter) {
        return value -> kind.test(value) ? typed(value, converter) : value;
    }

    /** What the type cannot hold stays as it is. */
    private static Object typed(Object value, Converter<?> converter) {
        try {
            return Objects.requireNonNullElse(converter.convert(value), value);
        } catch (RejectedItemException unfit) {
            return value;
        }
    }
}
