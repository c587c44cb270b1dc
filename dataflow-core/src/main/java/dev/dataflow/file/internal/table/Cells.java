package dev.dataflow.file.internal.table;

import dev.dataflow.file.CellGrid;
import dev.dataflow.file.internal.FileSlice;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

    /** A cell may hold many megabytes, which must not be copied just to see what kind it is. */
    private static final int LONGEST_LOOKED_AT = 1_000;

    /** Gives a table's rows, blank ones included, and then null. */
    @FunctionalInterface
    public interface Source {
        @Nullable
        Cells next() throws IOException;

        /** The same table from the first of these lines on, given its content once more. */
        default Source from(FileSlice.Lines lines, InputStream again) throws IOException {
            throw FileSlice.cannotNarrow();
        }

        default Map<String, String> details() {
            return Map.of();
        }

        /** The last line of the merged cells that begin here, or else this line. A sheet may take long to say. */
        default long mergedUntil(long line, int column) {
            return line;
        }
    }

    public static Source of(CellGrid grid) {
        return new Source() {
            @Override
            public @Nullable Cells next() throws IOException {
                CellGrid.Line row = grid.next();
                return row == null ? null : new Cells(row.values(), row.number(), row.size(), row.blank());
            }

            @Override
            public long mergedUntil(long line, int column) {
                return grid.mergedUntil(line, column);
            }
        };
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

    /** The columns that hold something. */
    IntStream columns() {
        return IntStream.range(0, values.length).filter(this::has);
    }

    int firstColumn() {
        return columns().findFirst().orElse(0);
    }

    /** The beginnings of the cells that hold something. */
    Stream<String> texts() {
        return columns().mapToObj(this::text);
    }

    CellKind kind(int column) {
        return CellKind.of(this, column);
    }

    /** Whether more than half of the rows pass the test. */
    static boolean most(List<Cells> rows, Predicate<Cells> test) {
        return rows.stream().filter(test).count() * 2 > rows.size();
    }

    /** The row without its first columns. What they hold comes last, after at least so many other cells. */
    Cells withoutMargin(int margin, int width) {
        int count = Math.max(0, values.length - margin);
        int[] strays = IntStream.range(0, margin).filter(this::has).toArray();
        int end = strays.length == 0 ? count : Math.max(count, width);
        @Nullable Object[] shifted = new Object[end + strays.length];
        System.arraycopy(values, values.length - count, shifted, 0, count);
        for (int stray : strays) {
            shifted[end++] = values[stray];
        }
        return new Cells(shifted, line, size, blank);
    }

    boolean hasDigit(int column) {
        return text(column).chars().anyMatch(Character::isDigit);
    }

    /** Whether all of the texts or none begin in lower case, as titles do and {@code Apple, sold out} does not. */
    boolean beginsAlike() {
        Stream<Boolean> lowerCase = texts().map(text -> !text.isEmpty() && Character.isLowerCase(text.charAt(0)));
        return lowerCase.distinct().count() == 1;
    }

    String title(int column) {
        return whole(column).strip();
    }

    /** The beginning of the cell's text. */
    String text(int column) {
        String text = whole(column);
        return text.substring(0, Math.min(text.length(), LONGEST_LOOKED_AT)).strip();
    }

    private String whole(int column) {
        Object value = column < values.length ? values[column] : null;
        return value == null ? "" : Values.text(value);
    }

    /** The row's beginning, for a message. */
    String quoted() {
        return Values.quote(texts().collect(Collectors.joining(", ")));
    }
}
