package dev.dataflow.file.internal.table;

import dev.dataflow.file.ReadOptions;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a table ahead: at its start, to show its first rows, and throughout, to hold back its footer. */
final class RowLookahead {
    private static final int MAX_ROWS = 1_000;
    private static final int MIN_ROWS = 3;
    private static final long MAX_WEIGHT = 4 << 20;
    private static final int CELL_WEIGHT = 48;

    private final Cells.Source source;
    private final int footerRows;
    private final boolean keepBlank;
    private final Deque<Cells> ahead = new ArrayDeque<>();
    private final Deque<LineList.Range> blanks = new ArrayDeque<>();
    private int margin;
    private int width;
    private int filledAhead;
    private boolean ended;

    RowLookahead(Cells.Source source, ReadOptions options) {
        this.source = source;
        this.footerRows = options.footerLines();
        this.keepBlank = options.keepBlankRows();
    }

    /** The next rows that are neither blank nor in the footer: a thousand, or fewer if they are large. */
    List<Cells> peek() throws IOException {
        long weight = ahead.stream().mapToLong(RowLookahead::weight).sum();
        while (!ended && isWanted(filledAhead - footerRows, weight)) {
            weight += weight(pull());
        }
        int count = Math.max(0, filledAhead - footerRows);
        return ahead.stream().filter(cells -> !cells.blank()).limit(count).toList();
    }

    private static boolean isWanted(int rows, long weight) {
        return rows < 1 || (rows < MAX_ROWS && weight < (rows < MIN_ROWS ? 4 : 1) * MAX_WEIGHT);
    }

    private static long weight(@Nullable Cells cells) {
        return cells == null ? 0 : cells.size() + (cells.count() + 1L) * CELL_WEIGHT;
    }

    /** Drops the rows that begin before this line, blank ones too. */
    void skipTo(long line) throws IOException {
        while (!ended || !ahead.isEmpty()) {
            while (!blanks.isEmpty() && blanks.element().to() < line) {
                blanks.remove();
            }
            if (ahead.isEmpty()) {
                pull();
            } else if (ahead.element().line() < line) {
                take();
            } else {
                return;
            }
        }
    }

    @Nullable
    Cells next() throws IOException {
        if (footerRows == 0 && ahead.isEmpty()) {
            return fetch();
        }
        while (!ended && filledAhead <= footerRows) {
            pull();
        }
        return ahead.isEmpty() || (footerRows > 0 && filledAhead <= footerRows) ? null : take();
    }

    /** From here on, rows begin after so many empty columns. A value in those is put beyond the table's width. */
    void dropMargin(int columns, int tableWidth) {
        margin = columns;
        width = tableWidth;
        for (int i = ahead.size(); i > 0; i--) {
            ahead.add(ahead.remove().withoutMargin(margin, width));
        }
    }

    /** The next row that is not blank, even if it is in the footer. */
    @Nullable
    Cells following() throws IOException {
        while (!ended && filledAhead == 0) {
            pull();
        }
        for (Cells cells : ahead) {
            if (!cells.blank()) {
                return cells;
            }
        }
        return null;
    }

    /** The line of the next row, blank or not; there must be one. */
    long firstLine() {
        return Math.min(
                ahead.element().line(),
                blanks.isEmpty() ? Long.MAX_VALUE : blanks.element().from());
    }

    /** Takes the next run of blank rows that was passed over, if it begins before this line. */
    LineList.@Nullable Range blanksBefore(long line) {
        return blanks.isEmpty() || blanks.element().from() >= line ? null : blanks.remove();
    }

    /** Once the table has ended, the rows that were held back. */
    List<Cells> footer() {
        return List.copyOf(ahead);
    }

    private Cells take() {
        Cells cells = ahead.remove();
        filledAhead -= cells.blank() ? 0 : 1;
        return cells;
    }

    private @Nullable Cells pull() throws IOException {
        Cells cells = fetch();
        if (cells != null) {
            ahead.add(cells);
            filledAhead += cells.blank() ? 0 : 1;
        }
        return cells;
    }

    private @Nullable Cells fetch() throws IOException {
        Cells cells = ended ? null : source.next();
        if (cells != null && cells.blank() && !keepBlank) {
            cells = afterBlanks(cells.line());
        }
        ended = cells == null;
        return margin == 0 || cells == null ? cells : cells.withoutMargin(margin, width);
    }

    private @Nullable Cells afterBlanks(long first) throws IOException {
        long last = first;
        Cells cells = source.next();
        while (cells != null && cells.blank()) {
            last = cells.line();
            cells = source.next();
        }
        blanks.add(new LineList.Range(first, last));
        return cells;
    }
}
