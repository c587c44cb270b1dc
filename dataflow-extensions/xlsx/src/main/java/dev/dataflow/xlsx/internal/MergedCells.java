package dev.dataflow.xlsx.internal;

import dev.dataflow.file.CellGrid;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A sheet's cells that are merged downwards. The file lists them in any order and without bound, so they go to disk,
 * and only those that come next are in memory, each packed into a long that sorts by its first row.
 */
public final class MergedCells implements Closeable {
    private static final int WINDOW = 1 << 17;
    private static final int ROW_BITS = 24;
    private static final int COLUMN_BITS = 14;
    private static final int MAX_ROW = (1 << ROW_BITS) - 1;

    private @Nullable SpillFile file;
    private long count;
    private long[] window = {};
    private int size;

    /** The window holds every area from the one key up to the other. */
    private long from = Long.MAX_VALUE;

    private long to;

    public void add(CellRange area) throws IOException {
        if (area.bottom() > area.top() && area.bottom() < MAX_ROW && area.left() < CellGrid.MAX_COLUMNS) {
            if (file == null) {
                file = new SpillFile();
            }
            file.out().writeLong(key(area.top(), area.left()) | area.bottom());
            count++;
        }
    }

    private static long key(long row, int column) {
        return ((row << COLUMN_BITS) + column) << ROW_BITS;
    }

    /** The first area that begins in this row, in this column or a later one; only its first column is given. */
    public @Nullable CellRange find(long row, int column) throws IOException {
        if (file == null || row >= MAX_ROW) {
            return null;
        }
        long start = key(row, column);
        if (start < from || start > to) {
            load(file, start);
        }
        // No area has the key itself, since none ends in row 0.
        int index = -Arrays.binarySearch(window, 0, size, start) - 1;
        if (index == size || window[index] >= key(row + 1, 0)) {
            return null;
        }
        int left = (int) (window[index] >> ROW_BITS) & (CellGrid.MAX_COLUMNS - 1);
        return new CellRange((int) row, left, (int) (window[index] & MAX_ROW), left);
    }

    private void load(SpillFile areas, long start) throws IOException {
        if (window.length == 0) {
            window = new long[(int) Math.min(count + 1, 2 * WINDOW)];
        }
        from = start;
        to = Long.MAX_VALUE;
        size = 0;
        for (long i = 0; i < count; i++) {
            long area = areas.read(i * Long.BYTES, Long.BYTES).getLong();
            if (area >= from && area <= to) {
                window[size++] = area;
            }
            if (size == window.length) {
                Arrays.sort(window);
                size = WINDOW;
                to = window[size - 1];
            }
        }
        Arrays.sort(window, 0, size);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(file);
    }
}
