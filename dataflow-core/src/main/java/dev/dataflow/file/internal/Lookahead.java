package dev.dataflow.file.internal;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a table ahead: at its start, to show its first rows, and throughout, to hold back its footer. */
final class Lookahead {
    private static final int MAX_ROWS = 1_000;
    private static final int MIN_ROWS = 3;
    private static final long MAX_WEIGHT = 4 << 20;
    private static final int CELL_WEIGHT = 48;

    private final Cells.Source source;
    private final int footerRows;
    private final boolean keepBlank;
    private final Deque<Cells> ahead = new ArrayDeque<>();
    private int filledAhead;
    private long blankRows;
    private boolean ended;

    Lookahead(Cells.Source source, int footerRows, boolean keepBlank) {
        this.source = source;
        this.footerRows = footerRows;
        this.keepBlank = keepBlank;
    }

    /** The next rows that are neither blank nor in the footer: a thousand, or fewer if they are large. */
    List<Cells> peek() throws IOException {
        long weight = 0;
        for (Cells cells : ahead) {
            weight += weight(cells);
        }
        while (!ended && isWanted(filledAhead - footerRows, weight)) {
            weight += weight(pull());
        }
        List<Cells> rows = new ArrayList<>();
        for (Cells cells : ahead) {
            if (!cells.blank() && rows.size() < filledAhead - footerRows) {
                rows.add(cells);
            }
        }
        return rows;
    }

    private static boolean isWanted(int rows, long weight) {
        return rows < 1 || (rows < MAX_ROWS && weight < (rows < MIN_ROWS ? 4 : 1) * MAX_WEIGHT);
    }

    private static long weight(@Nullable Cells cells) {
        return cells == null ? 0 : cells.size() + (cells.count() + 1L) * CELL_WEIGHT;
    }

    /** Drops the rows that begin before this line. */
    void skipTo(long line) throws IOException {
        while (!ended || !ahead.isEmpty()) {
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

    /** Whether only blank rows are left. */
    boolean isAtEnd() throws IOException {
        while (!ended && filledAhead == 0) {
            pull();
        }
        return filledAhead == 0;
    }

    long blankRows() {
        return blankRows;
    }

    /** Once the table has ended, the line on which its footer begins, or 0. */
    long footerLine() {
        return ahead.isEmpty() ? 0 : ahead.element().line();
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
        while (cells != null && cells.blank() && !keepBlank) {
            blankRows++;
            cells = source.next();
        }
        ended = cells == null;
        return cells;
    }
}
