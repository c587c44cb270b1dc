package dev.dataflow.file.internal.table;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.CellGrid;
import dev.dataflow.file.Format;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.internal.FileSlice;
import dev.dataflow.file.internal.table.TableNotices.Topic;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes rows of a table of cells. Each line is the header, a row, a rejection, or named in a notice. */
public final class TableRows implements CellGrid.Decoder {
    private static final int MAX_NOTES = 10;
    private static final Cells NO_ROW = new Cells(new Object[0], 0, 0, true);

    private final String file;
    private final Cells.Source source;
    private final ReadOptions options;
    private final boolean sheet;
    private final Set<String> nulls;
    private final TableNotices notices;
    private final TableHead head;
    private final TableLayout layout;
    private final Header header;
    private final TotalRowDetector totals;
    private final RepeatedHeaderFinder laterHeaders;
    private final boolean usuallyFull;
    private Cells previous = NO_ROW;
    private Cells current = NO_ROW;
    private RowLookahead cells;
    private long startLine = 1;
    private long endLine = Long.MAX_VALUE;
    private boolean begun;
    private boolean ended;

    /** Whether a blank row or a heading is above the next row, or nothing is known of what is. */
    private boolean afterBreak;

    /** No row before this line is near the end, which spares a table with many subtotals a look ahead for each. */
    private long dataUntil;

    /**
     * Reads the table's first rows and finds its header.
     *
     * @param sheet whether the rows are a sheet's, which end at their last value, so that none can have too few cells
     */
    public TableRows(Format.Input input, Cells.Source source, boolean sheet) throws IOException {
        RunContext context = input.context();
        this.file = input.name();
        this.source = source;
        this.options = input.options();
        this.sheet = sheet;
        // In CSV only the parser knows whether such a text was quoted.
        this.nulls = sheet && options.nulls() != null ? Set.copyOf(options.nulls()) : Set.of();
        this.notices = new TableNotices(file, context);
        this.cells = new RowLookahead(source, options);
        this.head = TableHead.read(input, cells, source, sheet);
        List<Cells> firstRows = cells.peek();
        this.layout = head.layout(firstRows, sheet);
        Header plain = Header.of(layout.names);
        List<Row> sample = new ArrayList<>();
        for (Cells row : firstRows) {
            @Nullable Object[] values = fit(row);
            if (values != null) {
                sample.add(plain.row(values));
            }
        }
        this.header = plain.withTextSource(options.textSource(sample));
        this.totals = new TotalRowDetector(header, firstRows, context);
        this.laterHeaders = new RepeatedHeaderFinder(head.titles(), firstRows, notices);
        this.usuallyFull = header.size() > 1 && Cells.most(firstRows, row -> row.filled() > 1);
    }

    @Override
    public @Nullable Header header() {
        return header.size() == 0 ? null : header;
    }

    @Override
    public Map<String, String> details() {
        return source.details();
    }

    @Override
    public long firstLine() {
        return head.firstDataLine();
    }

    /**
     * Gives only the rows on these lines from here on, under the header that the file's start has shown. The range's end
     * is a line, not the end of the input, so that a footer is known wherever the cuts fall.
     *
     * @param again the file's content once more, from its start; the caller closes it
     */
    public void narrow(FileSlice.Lines lines, InputStream again) throws IOException {
        Cells.Source rest = source.from(lines, again);
        if (lines.from() > firstLine()) {
            cells = new RowLookahead(rest, options);
            afterBreak = true;
        }
        startLine = lines.from();
        endLine = lines.to();
    }

    @Override
    public @Nullable Row next() throws IOException {
        if (!begun && startLine == 1) {
            // Not on opening: a file is also opened just for its header, and only one of its partitions tells of its
            // head.
            head.tell(notices, layout.names, cells.peek());
        }
        begun = true;
        Cells row = header.size() == 0 ? null : cells.next();
        if (row == null || row.line() >= endLine) {
            end(row == null);
            return null;
        }
        previous = current;
        current = row;
        boolean apart = passBlanks(row.line()) || afterBreak;
        if (apart) {
            lookForSecondTable(row);
        }
        laterHeaders.check(row);
        @Nullable Object[] values = fit(row);
        if (values == null) {
            throw new RejectedItemException(layout.misfit(row));
        }
        if (totals.isCandidate(row)) {
            checkTotal(row);
        } else if (usuallyFull && values[1] == null && values[values.length - 1] == null) {
            checkNote(row, apart);
        }
        afterBreak |= row.blank();
        return header.row(values);
    }

    private @Nullable Object @Nullable [] fit(Cells row) {
        @Nullable Object[] values = layout.fit(row);
        if (values != null && !nulls.isEmpty()) {
            for (int i = 0; i < values.length; i++) {
                if (values[i] instanceof String text && nulls.contains(text.strip())) {
                    values[i] = null;
                }
            }
        }
        return values;
    }

    private boolean passBlanks(long before) {
        boolean any = false;
        for (LineList.Range run = cells.blanksBefore(before); run != null; run = cells.blanksBefore(before)) {
            long from = Math.max(run.from(), startLine);
            long to = Math.min(run.to(), endLine - 1);
            if (from <= to) {
                notices.add(Topic.BLANK, from, to);
            }
            any = true;
        }
        return any;
    }

    private void lookForSecondTable(Cells row) throws IOException {
        afterBreak = row.filled() < 2;
        if (RepeatedHeaderFinder.couldBeOne(row)) {
            laterHeaders.consider(row, cells);
        }
    }

    private void checkNote(Cells row, boolean apart) {
        if (row.has(0) && row.filled() == 1 && (apart || LeadingRows.isSentence(row.text(0)))) {
            notices.add(Topic.NOTE, row);
            afterBreak = true;
        }
    }

    private void checkTotal(Cells row) throws IOException {
        boolean closing = row.line() >= dataUntil && onlyNotesFollow();
        TotalRowDetector.Verdict verdict = closing ? totals.ofClosing(row, previous) : totals.ofInner(row, previous);
        // A footer that the user has stated holds the closing total, if there is one.
        if (verdict == TotalRowDetector.Verdict.TOTAL && !(closing && options.footerLines() > 0)) {
            throw new RejectedItemException(
                    closing
                            ? "This closing row looks like a total. Set the option footerLines to pass over it, or replay it if it is data."
                            : "This row looks like a subtotal. Remove it, or replay it if it is data.");
        }
        if (verdict != TotalRowDetector.Verdict.DATA) {
            notices.add(Topic.TOTAL, row);
        }
    }

    private boolean onlyNotesFollow() throws IOException {
        Cells next = cells.following();
        if (next != null && next.filled() > 1 && options.footerLines() == 0) {
            return false;
        }
        List<Cells> rest = cells.peek();
        if (rest.size() > MAX_NOTES) {
            dataUntil = rest.get(rest.size() - MAX_NOTES - 1).line();
            return false;
        }
        return rest.stream().allMatch(row -> row.filled() == 1);
    }

    private void end(boolean ofRows) {
        if (ended) {
            return;
        }
        ended = true;
        if (!ofRows && laterHeaders.secondTable() > 0) {
            throw new DataflowException(
                    "%s: a second table seems to begin on line %d, and goes on into the next partition. Move it to a file of its own."
                            .formatted(file, laterHeaders.secondTable()));
        }
        List<Cells> footer = ofRows ? cells.footer() : List.of();
        long last = footer.isEmpty()
                ? current.line()
                : footer.get(footer.size() - 1).line();
        // Every sheet ends in empty rows, whether or not its file lists some.
        passBlanks(sheet ? last : endLine);
        if (!footer.isEmpty() && footer.get(0).line() < endLine) {
            notices.footer(footer.get(0), last);
        }
        if (ofRows
                && laterHeaders.secondTable() == 0
                && layout.fit(current) != null
                && totals.mayClose(current, previous)) {
            notices.add(Topic.TOTAL, current);
        }
        notices.flush();
    }

    @Override
    public Row malformed() {
        return MalformedRows.store(current.values(), header);
    }

    @Override
    public long line() {
        return current.line();
    }

    @Override
    public int size() {
        return current.size();
    }
}
