package dev.dataflow.file.internal;

import dev.dataflow.value.Values;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * One row of a table as the file has it, before anything is known about a header.
 *
 * @param values text or typed values, null where a cell is empty; the array must be an {@code Object[]}
 * @param line the line or sheet row on which it begins, from 1
 * @param size roughly how many bytes it took
 * @param blank whether it holds no value
 */
@SuppressWarnings("ArrayRecordComponent") // It becomes the row's own array, without a copy.
public record Cells(@Nullable Object[] values, long line, int size, boolean blank) {

    /** The most columns that a table may have, as in Excel. */
    public static final int MAX_COLUMNS = 16_384;

    /** Gives a table's rows, blank ones included, and then null. */
    @FunctionalInterface
    public interface Source {
        @Nullable
        Cells next() throws IOException;

        /** The same table from the first of these lines on, given its content once more. */
        default Source from(Slice.Lines lines, InputStream again) throws IOException {
            throw Rows.cannotNarrow();
        }
    }

    int count() {
        return values.length;
    }

    boolean has(int column) {
        return column < values.length
                && values[column] != null
                && !(values[column] instanceof String text && text.isBlank());
    }

    int filled() {
        int filled = 0;
        for (int i = 0; i < values.length; i++) {
            filled += has(i) ? 1 : 0;
        }
        return filled;
    }

    /** The number of cells up to the last that holds something. */
    int extent() {
        int extent = values.length;
        while (extent > 0 && !has(extent - 1)) {
            extent--;
        }
        return extent;
    }

    String text(int column) {
        Object value = column < values.length ? values[column] : null;
        return value == null ? "" : Values.text(value).strip();
    }
}
