package dev.dataflow.staging.internal;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first rows of a query's result, bounded in number and in size, which show how its columns spell dates. */
final class RowSample {
    private static final int MAX_ROWS = 1_000;
    private static final long MAX_BYTES = 4 << 20;
    private static final int BYTES_PER_VALUE = 32;

    final List<Row> rows = new ArrayList<>();
    private long bytes;

    void add(Header header, @Nullable Object[] values) {
        rows.add(header.row(values));
        bytes += weigh(values);
    }

    static long weigh(@Nullable Object[] values) {
        long bytes = 0;
        for (Object value : values) {
            bytes += BYTES_PER_VALUE
                    + (value instanceof String text ? text.length() : value instanceof byte[] data ? data.length : 0);
        }
        return bytes;
    }

    /** Whether the column's first values are dates in text. */
    static boolean holdDates(List<Row> rows, String column) {
        return firstValues(rows, column)
                .anyMatch(value -> value instanceof String text && Values.isDate(text) && !Values.isNumber(text));
    }

    static Stream<Object> firstValues(List<Row> rows, String column) {
        return rows.stream()
                .filter(row -> row.header().indexOf(column) >= 0)
                .flatMap(row -> Stream.ofNullable(row.get(column)))
                .limit(3);
    }

    boolean isFull() {
        return rows.size() >= MAX_ROWS || bytes >= MAX_BYTES;
    }
}
