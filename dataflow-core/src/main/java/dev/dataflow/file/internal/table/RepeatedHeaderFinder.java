package dev.dataflow.file.internal.table;

import dev.dataflow.RejectedItemException;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds headers among a table's rows: its own again, where files were joined, or that of a second table. */
final class RepeatedHeaderFinder {
    private static final int ROWS_COMPARED = 20;

    private final HeaderMatcher own;
    private final List<Cells> firstRows;
    private final TableNotices notices;
    private @Nullable BitSet settled;
    private long secondTable;

    /** @param own the header as the file has it, if it has one */
    RepeatedHeaderFinder(@Nullable Cells own, List<Cells> firstRows, TableNotices notices) {
        this.own = new HeaderMatcher(own);
        this.firstRows = firstRows.subList(0, Math.min(firstRows.size(), ROWS_COMPARED));
        this.notices = notices;
    }

    /** The line of a second table's header while its rows are being read; else 0. */
    long secondTable() {
        return secondTable;
    }

    /** Rejects the row if it is the header again, or belongs to a second table. Asked of every row. */
    void check(Cells row) {
        HeaderMatcher.Match match = own.match(row);
        if (match == HeaderMatcher.Match.SAME && own.isOneWord()) {
            notices.add(TableNotices.Topic.HEADER, row);
        } else if (match == HeaderMatcher.Match.SAME) {
            secondTable = 0;
            throw new RejectedItemException("This row repeats the header. Remove it, or replay it if it is data.");
        } else if (match == HeaderMatcher.Match.REORDERED) {
            secondTable = row.line();
        }
        if (secondTable > 0) {
            throw new RejectedItemException(
                    ("This row seems to belong to a second table, which begins on line %d. Move that to a file of its"
                                    + " own, set the option footerLines to pass over it, or replay it if it is data.")
                            .formatted(secondTable));
        }
    }

    private boolean repeatsHeader(Cells row) {
        return own.match(row) != HeaderMatcher.Match.NONE;
    }

    /**
     * Looks at a row below a blank one that {@link #couldBeOne could be one}. One word among numbers may be a bad value; two are a header.
     *
     * @param below gives the rows after it
     */
    void consider(Cells row, RowLookahead below) throws IOException {
        Cells next = below.following();
        if (next == null
                || secondTable > 0
                || next.filled() < 2
                || row.filled() < next.filled()
                || repeatsHeader(row)) {
            return;
        }
        BitSet numeric = columnsWithDigits(row.line());
        long strangers = wordsIn(row, numeric);
        if (strangers == 0 || numeric.stream().anyMatch(row::hasDigit)) {
            return;
        }
        boolean differs = wordsIn(next, numeric) < strangers ? strangers > 1 : numbersEnd(row, numeric, below.peek());
        if (own.sharesTitle(row) || (differs && row.beginsAlike())) {
            secondTable = row.line();
        } else {
            notices.add(TableNotices.Topic.HEADER, row);
        }
    }

    /** Whether a column that had numbers or dates has none from here on. Text with a digit proves little. */
    private boolean numbersEnd(Cells row, BitSet columns, List<Cells> below) {
        List<Cells> above =
                firstRows.stream().filter(other -> other.line() < row.line()).toList();
        return columns.stream()
                .filter(i -> CellKind.usual(above.stream().map(other -> other.kind(i)))
                        .isTyped())
                .anyMatch(i -> below.stream()
                        .takeWhile(other -> !repeatsHeader(other))
                        .noneMatch(other -> other.kind(i).isTyped()));
    }

    private static long wordsIn(Cells row, BitSet columns) {
        return columns.stream()
                .filter(i -> !row.hasDigit(i) && row.kind(i) == CellKind.TEXT && !LeadingRows.isAddress(row.text(i)))
                .count();
    }

    /** The columns in which most values above this line have a digit. */
    private BitSet columnsWithDigits(long line) {
        if (settled != null) {
            return settled;
        }
        List<Cells> above = firstRows.stream()
                .filter(row -> row.line() < line && row.filled() > 1 && !repeatsHeader(row))
                .toList();
        BitSet columns = new BitSet();
        above.stream().flatMapToInt(Cells::columns).distinct().forEach(i -> {
            long values = above.stream().filter(row -> row.kind(i).tells()).count();
            columns.set(i, above.stream().filter(row -> row.hasDigit(i)).count() * 3 > values * 2);
        });
        settled = firstRows.stream().allMatch(row -> row.line() < line) ? columns : null;
        return columns;
    }

    /** Whether the row is worth a look at the next one: a header holds several cells, and no numbers or dates. */
    static boolean couldBeOne(Cells row) {
        return row.filled() > 1 && row.columns().allMatch(i -> row.kind(i) == CellKind.TEXT);
    }
}
