package dev.dataflow.file.internal.table;

import dev.dataflow.DataflowException;
import dev.dataflow.Decision;
import dev.dataflow.RunContext;
import dev.dataflow.file.Format;
import dev.dataflow.file.ReadOptions;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that stands above a table's data: titles, the header, and units.
 *
 * @param found null if the file has no header
 * @param first the file's first row, if it was parsed
 * @param firstLine the first line that is not the parser's own
 * @param given the names that the user gave the columns
 */
record TableHead(
        HeaderFinder.@Nullable Found found,
        @Nullable Cells first,
        long firstLine,
        long firstDataLine,
        @Nullable List<String> given) {

    /** How far above a stated line the header of a sheet may begin. */
    private static final int ROWS_ABOVE = 3;

    /** Leaves the cells at the first row of data. */
    static TableHead read(Format.Input input, RowLookahead cells, Cells.Source source, boolean sheet)
            throws IOException {
        ReadOptions options = input.options();
        Integer stated = options.headerLine();
        if (stated != null) {
            cells.skipTo(stated - ROWS_ABOVE);
        }
        List<Cells> rows = stated == null && options.headers() != null
                ? List.of()
                : cells.peek().stream().dropWhile(row -> row.filled() == 0).toList();
        if (stated == null && rows.isEmpty()) {
            return new TableHead(null, null, 1, 1, options.headers());
        }
        HeaderFinder finder = new HeaderFinder(input.name(), rows, input.expectedColumns(), source);
        HeaderFinder.Found found = stated == null ? finder.find() : finder.at(indexOf(stated, rows, input.name()));
        long last = found.titles().line();
        if (found.units() != null && passesUnits(input.context())) {
            last = found.units().line();
        }
        long firstLine = stated != null ? 1 : cells.firstLine();
        cells.skipTo(last + 1);
        if (sheet && options.headers() == null) {
            found = new HeaderFinder.Found(
                    dropMargin(found.titles(), cells), found.firstLine(), found.units(), found.rival());
        }
        return new TableHead(found, rows.get(0), firstLine, last + 1, options.headers());
    }

    private static int indexOf(int line, List<Cells> rows, String file) {
        return IntStream.range(0, rows.size())
                .filter(i -> rows.get(i).line() == line && rows.get(i).filled() > 0)
                .findFirst()
                .orElseThrow(() -> new DataflowException(
                        "%s has no header on line %d. Correct the option headerLine.".formatted(file, line)));
    }

    /** A position counts rows, so a checkpoint that does not record this choice may have counted the units as one. */
    private static boolean passesUnits(RunContext context) {
        return context.settle(Decision.flag("pass over units"), context.resumeFrom()::isEmpty);
    }

    /** A sheet's table may begin in any column; the empty ones before it are none of its own. Returns the shifted titles. */
    private static Cells dropMargin(Cells titles, RowLookahead cells) throws IOException {
        List<Cells> rows =
                Stream.concat(Stream.of(titles), cells.peek().stream()).toList();
        int margin =
                rows.stream().flatMapToInt(row -> row.columns().limit(1)).min().orElse(0);
        if (margin == 0) {
            return titles;
        }
        cells.dropMargin(margin, rows.stream().mapToInt(Cells::extent).max().orElse(0) - margin);
        return titles.withoutMargin(margin, 0);
    }

    @Nullable
    Cells titles() {
        return found == null ? null : found.titles();
    }

    TableLayout layout(List<Cells> firstRows, boolean ragged) {
        if (given != null) {
            return TableLayout.named(given, firstRows, ragged);
        }
        return found == null
                ? TableLayout.named(List.of(), List.of(), ragged)
                : TableLayout.under(found.titles(), firstRows, ragged);
    }

    void tell(TableNotices notices, List<String> names, List<Cells> firstRows) {
        if (found == null) {
            return;
        }
        if (firstLine < found.firstLine()) {
            String quoted = first != null && first.line() < found.firstLine() ? " (" + first.quoted() + ")" : "";
            notices.tell(
                    "titles",
                    "passed over %s%s above the header. The option headerLine says where the header is."
                            .formatted(LineList.of(firstLine, found.firstLine() - 1), quoted));
        }
        Cells titles = found.titles();
        if (found.firstLine() < titles.line()) {
            notices.tell(
                    "header",
                    "read %s as one header (%s). The options headerLine and headers name the columns otherwise."
                            .formatted(LineList.of(found.firstLine(), titles.line()), titles.quoted()));
        }
        Cells units = found.units();
        if (units != null && units.line() < firstDataLine) {
            notices.tell(
                    "units",
                    "passed over line %d (%s) as the columns' units. With the option headerLine it is read as data."
                            .formatted(units.line(), units.quoted()));
        }
        if (found.rival() != null) {
            notices.add(TableNotices.Topic.HEADER, found.rival());
        }
        if (given == null) {
            notices.madeUpNames(titles, names, firstRows);
        }
    }
}
