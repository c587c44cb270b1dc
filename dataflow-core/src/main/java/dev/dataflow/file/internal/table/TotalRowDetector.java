package dev.dataflow.file.internal.table;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.file.internal.table.ColumnSum.Sign;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Tells rows of totals from data. A word alone is not enough, since it may be a name, and nor is a sum, since 3 follows
 * 1 and 2. Adding up every row would slow every file, so the first rows must do.
 */
final class TotalRowDetector {
    private static final int CONVINCING_ROWS = 3;

    private final Header header;
    private final List<Cells> firstRows;
    private final RunContext context;
    private final Map<Integer, Converter<BigDecimal>> converters = new HashMap<>();
    private final boolean keyed;
    private final long lastKnown;

    enum Verdict {
        TOTAL,
        DOUBTFUL,
        DATA
    }

    TotalRowDetector(Header header, List<Cells> firstRows, RunContext context) {
        this.header = header;
        this.firstRows = firstRows;
        this.context = context;
        this.keyed = Cells.most(firstRows, row -> row.has(0));
        this.lastKnown =
                firstRows.isEmpty() ? 0 : firstRows.get(firstRows.size() - 1).line();
    }

    /** Whether the row's first value is a word for a total, or it lacks the first value that most rows have. */
    boolean isCandidate(Cells row) {
        return labelIn(row) >= 0 || (keyed && !row.blank() && row.values()[0] == null);
    }

    private static int labelIn(Cells row) {
        int column = 0;
        while (column < row.count() - 1 && row.values()[column] == null) {
            column++;
        }
        return column < row.count() - 1 && row.values()[column] instanceof String text && TotalLabel.matches(text)
                ? column
                : -1;
    }

    /** Judges a candidate that only notes follow. */
    Verdict ofClosing(Cells row, Cells previous) {
        List<Cells> data = dataAbove(row);
        boolean whole = row.line() <= lastKnown;
        int label = labelIn(row);
        if (label < 0 && mayAddUp(row, data, previous)) {
            boolean convincing = data.size() >= CONVINCING_ROWS || numbers(row).count() > 1;
            boolean sure = convincing && hasOnlyNumbers(row, label) && allSums(row, data, whole);
            return sure ? Verdict.TOTAL : Verdict.DOUBTFUL;
        }
        if (label >= 0 && (isTotal(row, label, data, whole) || isTotal(row, label, above(row), whole))) {
            return Verdict.TOTAL;
        }
        return ofInner(row, previous);
    }

    /** Whether the row holds a column's sum; or, with only numbers beside its label, shows a hint of one. */
    private boolean isTotal(Cells row, int label, List<Cells> data, boolean whole) {
        if (data.size() < 2) {
            return false;
        }
        List<Sign> signs = signs(row, data, whole);
        return signs.contains(Sign.SUM)
                || (TotalLabel.begins(row.text(label))
                        && hasOnlyNumbers(row, label)
                        && (signs.contains(Sign.HINT) || leavesEmpty(row, data)));
    }

    /** Judges a candidate by the rows since the last one, as far as those are among the first rows. */
    Verdict ofInner(Cells row, Cells previous) {
        int label = labelIn(row);
        boolean known = row.line() <= lastKnown;
        List<Cells> group = known ? groupAbove(row) : List.of();
        if (label < 0) {
            return group.size() > 1 && allSums(row, group, true) ? Verdict.DOUBTFUL : Verdict.DATA;
        }
        String text = row.text(label);
        String name = previous.text(label);
        boolean telling = TotalLabel.isSubtotal(text)
                || (!name.isEmpty()
                        && !TotalLabel.matches(name)
                        && (text.startsWith(name + " ") || text.endsWith(" " + name)));
        if (!group.isEmpty() && signs(row, group, true).contains(Sign.SUM)) {
            return telling || (group.size() > 1 && leavesEmpty(row, group)) ? Verdict.TOTAL : Verdict.DOUBTFUL;
        }
        if (!hasOnlyNumbers(row, label)) {
            return Verdict.DATA;
        }
        if (group.isEmpty()) {
            return telling && !known ? Verdict.TOTAL : Verdict.DOUBTFUL;
        }
        return telling || leavesEmpty(row, group) ? Verdict.DOUBTFUL : Verdict.DATA;
    }

    /** Whether the table's last row, which was no candidate, may be a total under some other word. */
    boolean mayClose(Cells row, Cells previous) {
        if (row.kind(0) != CellKind.TEXT
                || isCandidate(row)
                || LeadingRows.shape(row, 0).equals(LeadingRows.shape(previous, 0))) {
            return false;
        }
        List<Cells> data = dataAbove(row);
        return data.size() >= CONVINCING_ROWS && mayAddUp(row, data, previous);
    }

    private boolean mayAddUp(Cells row, List<Cells> data, Cells previous) {
        if (data.size() < 2) {
            return false;
        }
        if (row.line() > lastKnown) {
            // A running number also outgrows the sum of the first rows, but not the row before it.
            return allSums(row, data, false) && allSums(row, Collections.nCopies(CONVINCING_ROWS, previous), false);
        }
        // Its other numbers may be averages.
        List<Sign> signs = signs(row, data, true);
        return signs.contains(Sign.SUM) && Collections.frequency(signs, Sign.SUM) * 2 >= signs.size();
    }

    private boolean allSums(Cells row, List<Cells> data, boolean whole) {
        return Set.copyOf(signs(row, data, whole)).equals(Set.of(Sign.SUM));
    }

    private List<Cells> above(Cells row) {
        return firstRows.stream().takeWhile(other -> other.line() < row.line()).toList();
    }

    private List<Cells> dataAbove(Cells row) {
        return above(row).stream().filter(other -> !isCandidate(other)).toList();
    }

    private List<Cells> groupAbove(Cells row) {
        List<Cells> above = above(row);
        int start = above.size();
        while (start > 0 && !isCandidate(above.get(start - 1))) {
            start--;
        }
        return above.subList(start, above.size());
    }

    private IntStream numbers(Cells row) {
        return row.columns().filter(column -> row.kind(column) == CellKind.NUMBER);
    }

    private boolean hasOnlyNumbers(Cells row, int label) {
        return row.columns().allMatch(i -> i == label || isEmpty(row, i) || row.kind(i) == CellKind.NUMBER)
                && numbers(row).findAny().isPresent();
    }

    /** Whether the row lacks a value that all of these have. */
    private boolean leavesEmpty(Cells row, List<Cells> data) {
        return IntStream.range(0, header.size())
                .anyMatch(i -> isEmpty(row, i) && data.stream().allMatch(other -> other.has(i)));
    }

    private static boolean isEmpty(Cells row, int column) {
        return !row.has(column) || row.text(column).equals("-");
    }

    /** A sign for each of the row's numbers. */
    private List<Sign> signs(Cells row, List<Cells> data, boolean whole) {
        List<Sign> signs = new ArrayList<>();
        for (int column : numbers(row).toArray()) {
            try {
                Converter<BigDecimal> numbers = converterFor(row, column);
                BigDecimal total = numbers.convert(row.values()[column]);
                signs.add(total == null ? Sign.NONE : new ColumnSum(data, column, numbers, whole).compare(total));
            } catch (DataflowException | RejectedItemException unreadable) {
                signs.add(Sign.HINT);
            }
        }
        return signs;
    }

    /** Settling a column's spelling may give a notice, which a mere look at an ordinary row must not. */
    private Converter<BigDecimal> converterFor(Cells row, int column) {
        return labelIn(row) < 0 && !row.text(column).contains(",")
                ? Values.converter(BigDecimal.class, header.names().get(column))
                : converters.computeIfAbsent(
                        column, any -> Values.converter(BigDecimal.class, header, column, context));
    }
}
