package dev.dataflow.file;

import dev.dataflow.file.internal.table.Cells;
import dev.dataflow.file.internal.table.TableRows;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a spreadsheet, row by row. A {@link Format} that gives these has its header found, and its titles, totals
 * and blank rows treated, as in CSV.
 */
public interface CellGrid {

    /** The most columns that a table may have, as in Excel. */
    int MAX_COLUMNS = 16_384;

    /**
     * One row, up to its last value.
     *
     * @param values text or typed values, null where a cell is empty; an {@code Object[]}, which is not copied
     * @param number from 1
     * @param size roughly how many bytes it took
     * @param blank whether it holds no value
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Line(@Nullable Object[] values, long number, int size, boolean blank) {}

    /** The rows below a grid's header. */
    interface Decoder extends RowDecoder {

        /** The number of the line on which they begin. */
        long firstLine();
    }

    /** The next row, blank ones included, or null at the end. */
    @Nullable
    Line next() throws IOException;

    /** The last line of the merged cells that begin here, or else this line. */
    default long mergedUntil(long line, int column) {
        return line;
    }

    /** Reads the first rows and finds the header. */
    default Decoder decoder(Format.Input input) throws IOException {
        return new TableRows(input, Cells.of(this), /* sheet= */ true);
    }
}
