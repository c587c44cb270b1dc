package dev.dataflow.staging;

import dev.dataflow.Row;
import java.util.ArrayList;
import java.util.List;

/** A sample from the start of some rows, bounded in number and in size. */
final class FirstRows {
    private static final int MAX_ROWS = 1_000;
    private static final long MAX_BYTES = 4 << 20;
    private static final int BYTES_PER_VALUE = 32;

    private final List<Row> rows = new ArrayList<>();
    private long bytes;

    void add(Row row) {
        rows.add(row);
        bytes += weigh(row);
    }

    static long weigh(Row row) {
        long bytes = 0;
        for (int i = 0; i < row.size(); i++) {
            Object value = row.get(i);
            bytes += BYTES_PER_VALUE
                    + (value instanceof String text ? text.length() : value instanceof byte[] data ? data.length : 0);
        }
        return bytes;
    }

    boolean isFull() {
        return rows.size() >= MAX_ROWS || bytes >= MAX_BYTES;
    }

    List<Row> rows() {
        return rows;
    }
}
