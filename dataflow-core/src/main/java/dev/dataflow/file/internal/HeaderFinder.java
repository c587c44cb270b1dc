package dev.dataflow.file.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.value.Names;
import dev.dataflow.value.Values;
import java.time.temporal.Temporal;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells the header from the titles above it and the data below it, or says that it cannot. */
final class HeaderFinder {
    private static final int MAX_TITLE_ROWS = 100;
    private static final int ROWS_COMPARED = 20;
    private static final int WORDS_OF_A_TITLE = 4;

    private final String file;
    private final List<Cells> rows;
    private final int candidates;

    private enum Kind {
        EMPTY,
        TEXT,
        NUMBER,
        DATE;

        boolean isTyped() {
            return this == NUMBER || this == DATE;
        }
    }

    /** Takes the table's first rows; at least one of them holds something. */
    HeaderFinder(String file, List<Cells> firstRows) {
        this.file = file;
        this.rows = firstRows;
        this.candidates = Math.min(rows.size(), MAX_TITLE_ROWS);
    }

    Cells find(List<String> expected) {
        int named = byNames(expected);
        return rows.get(named >= 0 ? named : byShape());
    }

    private int byNames(List<String> expected) {
        Set<String> keys = new HashSet<>();
        expected.forEach(name -> keys.add(Names.key(name)));
        int best = -1;
        long most = 0;
        for (int i = 0; i < candidates && most < keys.size(); i++) {
            Cells row = rows.get(i);
            long matches = IntStream.range(0, row.count())
                    .mapToObj(column -> Names.key(row.text(column)))
                    .filter(keys::contains)
                    .distinct()
                    .count();
            if (matches > most) {
                best = i;
                most = matches;
            }
            if (matches > 1 && matches == row.filled() && matches >= usualExtentBelow(i)) {
                break;
            }
        }
        // Steps may rename columns, and then one value that happens to equal a name proves little.
        boolean convincing = most > 1 || (most == 1 && spansTable(best) && (keys.size() == 1 || best == 0));
        return convincing ? best : -1;
    }

    private boolean spansTable(int index) {
        return rows.get(index).filled() >= usualExtentBelow(index) && isLabels(index);
    }

    private int byShape() {
        int first = firstWithSeveralCells();
        int wider = widerLabels(first);
        if (wider >= 0) {
            int full = rows.get(wider).filled();
            boolean belowTitles = rows.subList(0, wider).stream()
                    .allMatch(row -> row.count() < rows.get(wider).count() || row.filled() * 2 <= full);
            if (belowTitles && headsTypedColumn(wider)) {
                return wider;
            }
            if (belowTitles || headsTypedColumn(wider) || readsLikeTitle(first)) {
                throw undecided(first, wider);
            }
        }
        if (readsLikeTitle(first)) {
            for (int i = first + 1; i < candidates; i++) {
                if ((i == first + 1 || followsGap(i))
                        && rows.get(i).filled() >= rows.get(first).filled()
                        && headsTypedColumn(i)) {
                    throw undecided(first, i);
                }
            }
        }
        if (standsAboveGap(first) && readsLikeProse(first) && isLabels(first + 1) && !headsTypedColumn(first)) {
            throw undecided(first, first + 1);
        }
        if (first > 0 && !standsClearOfTitle(first)) {
            throw undecided(first - 1, first);
        }
        if (readsLikeData(first)) {
            throw new DataflowException(("%s, line %d: this row looks like data, not like a header. Set the option"
                            + " headerLine to the header's line, or name the columns in headers if the file has none.")
                    .formatted(file, rows.get(first).line()));
        }
        return first;
    }

    /** A title fills one cell. So does the header of a table with one column, or with two of which one is unnamed. */
    private int firstWithSeveralCells() {
        for (int i = 0; i < candidates; i++) {
            Cells row = rows.get(i);
            if (row.filled() > 1) {
                boolean stray = i + 1 < rows.size()
                        && usualExtentBelow(i) == 1
                        && rows.get(i + 1).count() == 1;
                return stray ? 0 : i;
            }
            if (row.extent() == 2 && usualExtentBelow(i) == 2 && !(i + 1 < rows.size() && headsTypedColumn(i + 1))) {
                return i;
            }
        }
        if (rows.stream().filter(row -> row.filled() > 1).count() * 2 > rows.size()) {
            throw undecided(0, candidates);
        }
        return 0;
    }

    /** A later row of labels that names columns for which this one has no name; or -1. */
    private int widerLabels(int index) {
        Cells narrow = rows.get(index);
        int most = narrow.filled();
        for (int i = index + 1; i < candidates && i + 1 < rows.size(); i++) {
            int filled = rows.get(i).filled();
            if (filled > most && isLabels(i)) {
                int below = usualExtentBelow(i);
                if (below > narrow.extent() || (narrow.filled() * 2 <= filled && below > narrow.filled())) {
                    return i;
                }
            }
            most = Math.max(most, filled);
        }
        return -1;
    }

    private boolean standsClearOfTitle(int index) {
        if (!isLabels(index)) {
            return false;
        }
        // One word right above rows of text may as well head a single column whose values hold the delimiter.
        Cells above = rows.get(index - 1);
        return followsGap(index)
                || headsTypedColumn(index)
                || above.count() > 1
                || above.text(0).contains(" ");
    }

    private boolean readsLikeTitle(int index) {
        return standsAboveGap(index) || !isLabels(index) || readsLikeProse(index);
    }

    private boolean standsAboveGap(int index) {
        return index + 1 < rows.size() && followsGap(index + 1);
    }

    private boolean readsLikeProse(int index) {
        Cells row = rows.get(index);
        return row.filled() <= WORDS_OF_A_TITLE
                && IntStream.range(0, row.count())
                        .mapToObj(row::text)
                        .anyMatch(text -> text.endsWith(":")
                                || text.contains(": ")
                                || text.split(" ", -1).length >= WORDS_OF_A_TITLE
                                || (text.contains(" ")
                                        && text.chars()
                                                        .filter(Character::isDigit)
                                                        .count()
                                                > 1));
    }

    private boolean readsLikeData(int index) {
        Cells row = rows.get(index);
        return !isLabels(index)
                && index + 1 < rows.size()
                && IntStream.range(0, row.count()).allMatch(column -> {
                    Kind below = kindBelow(index, column);
                    return below == Kind.EMPTY || !row.has(column) || below == kind(row, column);
                });
    }

    /** Whether the row has a label where all the rows below have numbers or dates. */
    private boolean headsTypedColumn(int index) {
        Cells row = rows.get(index);
        return isLabels(index)
                && IntStream.range(0, row.count())
                        .anyMatch(column -> kind(row, column) == Kind.TEXT
                                && kindBelow(index, column).isTyped());
    }

    /** Whether the row holds only text, or text and then years, as the header of a time series does. */
    private boolean isLabels(int index) {
        Cells row = rows.get(index);
        int years = 0;
        for (int column = 0; column < row.count(); column++) {
            if (kind(row, column).isTyped()) {
                if (!row.text(column).matches("(19|20)\\d\\d")) {
                    return false;
                }
                years++;
            }
        }
        return years != 1 || index == 0;
    }

    private boolean followsGap(int index) {
        return rows.get(index).line() > rows.get(index - 1).line() + 1;
    }

    private List<Cells> below(int index) {
        return rows.subList(index + 1, Math.min(rows.size(), index + 1 + ROWS_COMPARED));
    }

    private int usualExtentBelow(int index) {
        int[] extents = below(index).stream().mapToInt(Cells::extent).sorted().toArray();
        return extents.length == 0 ? 0 : extents[(extents.length - 1) / 2];
    }

    /** What most of the column's values are. */
    private Kind kindBelow(int index, int column) {
        List<Kind> kinds = below(index).stream()
                .map(row -> kind(row, column))
                .filter(kind -> kind != Kind.EMPTY)
                .toList();
        for (Kind typed : List.of(Kind.NUMBER, Kind.DATE)) {
            if (Collections.frequency(kinds, typed) * 3 > kinds.size() * 2) {
                return typed;
            }
        }
        return kinds.isEmpty() ? Kind.EMPTY : Kind.TEXT;
    }

    private static Kind kind(Cells row, int column) {
        if (!row.has(column)) {
            return Kind.EMPTY;
        }
        Object value = row.values()[column];
        if (value instanceof Number || (value instanceof String text && Values.isNumber(text))) {
            return Kind.NUMBER;
        }
        return value instanceof Temporal || (value instanceof String text && Values.isDate(text))
                ? Kind.DATE
                : Kind.TEXT;
    }

    private DataflowException undecided(int one, int other) {
        return new DataflowException(
                ("%s: cannot tell whether the header is line %d (%s) or line %d (%s). Set the option"
                                + " headerLine to the header's line.")
                        .formatted(
                                file,
                                rows.get(one).line(),
                                start(one),
                                rows.get(other).line(),
                                start(other)));
    }

    private String start(int index) {
        Cells row = rows.get(index);
        return Values.quote(String.join(
                ", ", IntStream.range(0, row.extent()).mapToObj(row::text).toList()));
    }
}
