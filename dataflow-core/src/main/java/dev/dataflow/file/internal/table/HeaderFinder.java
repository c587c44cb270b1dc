package dev.dataflow.file.internal.table;

import dev.dataflow.DataflowException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the header row of a CSV file or a sheet, or fails if that is in doubt. */
final class HeaderFinder {
    private static final int MAX_TITLE_ROWS = 100;

    private final String file;
    private final LeadingRows rows;
    private final MultiRowHeader tiers;
    private final int candidates;
    private @Nullable Cells rival;

    /**
     * @param titles a title for each column, on the header's last line
     * @param firstLine the header's first line
     * @param units the row below it, if that holds only units
     * @param rival a row that is read as data, but has some signs of a header
     */
    record Found(
            Cells titles,
            long firstLine,
            @Nullable Cells units,
            @Nullable Cells rival) {}

    /** Takes the table's first rows; at least one of them holds something. */
    HeaderFinder(String file, List<Cells> firstRows, List<String> expected, Cells.Source source) {
        this.file = file;
        this.rows = new LeadingRows(firstRows, expected);
        this.tiers = new MultiRowHeader(rows, source);
        this.candidates = Math.min(rows.size(), MAX_TITLE_ROWS);
    }

    Found find() {
        int named = byNames();
        int bottom = named >= 0 ? tiers.bottom(named) : byShape();
        int top = tiers.top(bottom);
        Cells table = top == 0 ? null : new TitleRows(rows, top, bottom, named >= 0).table();
        if (table != null) {
            throw undecided(table, rows.get(bottom));
        }
        Cells units = tiers.hasUnitsBelow(bottom) ? rows.get(bottom + 1) : null;
        boolean settled = rival != null && units != null && rival.line() == units.line();
        return new Found(tiers.join(top, bottom), rows.get(top).line(), units, settled ? null : rival);
    }

    /** The header at a row that the user has stated, which only a sheet's merged cells extend. */
    Found at(int stated) {
        int top = stated;
        int bottom = stated;
        while (tiers.isMerged(top - 1)) {
            top--;
        }
        while (tiers.isMerged(bottom)) {
            bottom++;
        }
        return new Found(tiers.join(top, bottom), rows.get(top).line(), null, null);
    }

    private int byNames() {
        int best = -1;
        long most = 0;
        for (int i = 0; i < candidates && most < rows.expectedCount(); i++) {
            long matches = rows.expectedIn(rows.get(i));
            if (matches > most) {
                best = i;
                most = matches;
            }
            if (matches > 1 && matches == rows.get(i).filled() && matches >= rows.usualExtentBelow(i)) {
                break;
            }
        }
        // Steps may rename columns, and then one value that happens to equal a name proves little.
        boolean convincing = most > 1 || (most == 1 && spansTable(best) && (rows.expectedCount() == 1 || best == 0));
        return convincing ? best : -1;
    }

    private boolean spansTable(int index) {
        return rows.get(index).filled() >= rows.usualExtentBelow(index) && rows.isLabels(index);
    }

    private int byShape() {
        int first = firstWithSeveralCells();
        int bottom = tiers.bottom(first);
        int wider = widerLabels(bottom);
        if (bottom > first && (wider < 0 || !rows.headsTypedColumn(wider))) {
            return bottom;
        }
        boolean corner = wider == first + 1 && rows.hasEmptyCorner(first);
        if (wider >= 0 && (!corner || rows.get(wider).beginsAlike())) {
            Cells row = rows.get(wider);
            boolean belowTitles =
                    rows.above(wider).allMatch(title -> title.count() < row.count() || title.filled() < row.filled());
            boolean sure = belowTitles
                    && !corner
                    && rows.headsTypedColumn(wider)
                    && !rows.resemblesRowsBelow(wider)
                    && !rows.readsLikeIdentifiers(first);
            if (sure) {
                return tiers.bottom(wider);
            }
            if (isBelowShortRows(wider) || rows.headsTypedColumn(wider) || readsLikeTitle(first)) {
                throw undecided(first, wider);
            }
            rival = rows.resemblesRowsBelow(wider) ? null : row;
        }
        refuseRivals(first);
        if (rows.readsLikeData(first) || (rows.resemblesRowsBelow(first) && !rows.headsTypedColumn(first))) {
            throw new DataflowException(("%s, line %d: this row looks like data, not like a header. Set the option"
                            + " headerLine to the header's line, or name the columns in headers if the file has none.")
                    .formatted(file, rows.get(first).line()));
        }
        return first;
    }

    private boolean isBelowShortRows(int index) {
        Cells row = rows.get(index);
        return rows.above(index).allMatch(title -> title.count() < row.count() || title.filled() * 2 <= row.filled());
    }

    /** Fails if the row may as well be a title, or the data of a row above it. */
    private void refuseRivals(int first) {
        int next = first + 1;
        if (readsLikeTitle(first)) {
            for (int i = next; i < candidates; i++) {
                if ((i == next || rows.followsGap(i)) && couldReplace(first, i)) {
                    throw undecided(first, i);
                }
            }
        }
        if (next < rows.size() && rows.isLabels(next)) {
            boolean aboveGap = rows.followsGap(next) && rows.readsLikeProse(first);
            if (!rows.headsTypedColumn(first) && (aboveGap || looksLikeGroups(first))) {
                throw undecided(first, next);
            }
            if (couldReplace(first, next) && !rows.resemblesRowsBelow(next) && !rows.hasMistypedValue(next)) {
                if (rows.get(next).beginsAlike() && !rows.readsLikeIdentifiers(first)) {
                    throw undecided(first, next);
                }
                rival = rows.get(next);
            } else if (!rows.isLabels(first) && !rows.resemblesRowsBelow(next)) {
                // A word and a date may be a title, or head a list of who was there on that day.
                rival = rows.get(next);
            }
        }
        if (first > 0 && !standsClearOfTitle(first)) {
            throw undecided(first - 1, first);
        }
    }

    private boolean couldReplace(int first, int other) {
        return rows.get(other).filled() >= rows.get(first).filled() && rows.headsTypedColumn(other);
    }

    /** Whether the row has holes that the next fills, other than an unnamed first or last column. */
    private boolean looksLikeGroups(int index) {
        Cells row = rows.get(index);
        int start = row.firstColumn();
        return tiers.dividesGroup(index)
                && !rows.readsLikeIdentifiers(index)
                && !rows.resemblesRowsBelow(index + 1)
                && rows.holes(index)
                        .anyMatch(column -> (column > start && column < row.extent())
                                || rows.holes(index + 1).anyMatch(row::has));
    }

    /** A title fills one cell. So does the header of a table with one column, or with two of which one is unnamed. */
    private int firstWithSeveralCells() {
        for (int i = 0; i < candidates; i++) {
            Cells row = rows.get(i);
            boolean more = i + 1 < rows.size();
            if (row.filled() > 1) {
                boolean stray =
                        more && rows.usualExtentBelow(i) == 1 && rows.get(i + 1).count() == 1;
                return stray ? 0 : i;
            }
            if (row.extent() == 2 && rows.usualExtentBelow(i) == 2 && !(more && rows.headsTypedColumn(i + 1))) {
                return i;
            }
        }
        if (rows.above(rows.size()).filter(row -> row.filled() > 1).count() * 2 > rows.size()) {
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
            if (filled > most && rows.isLabels(i)) {
                int below = rows.usualExtentBelow(i);
                if (below > narrow.extent()
                        || (narrow.filled() * 2 <= filled && below > narrow.filled())
                        || ((below >= filled || narrow.filled() < narrow.extent() || readsLikeTitle(index))
                                && rows.headsTypedColumn(i)
                                && !rows.resemblesRowsBelow(i)
                                && !isDataBetween(index, i))) {
                    return i;
                }
            }
            most = Math.max(most, filled);
        }
        return -1;
    }

    /** One row that ends in a number may as well be a detail of the titles, such as {@code Account,123}. */
    private boolean isDataBetween(int upper, int lower) {
        long data =
                IntStream.range(upper + 1, lower).filter(rows::readsLikeData).count();
        return data > 1 && data * 2 >= lower - upper;
    }

    private boolean standsClearOfTitle(int index) {
        if (!rows.isLabels(index)) {
            return false;
        }
        // One word right above rows of text may as well head a single column whose values hold the delimiter.
        Cells above = rows.get(index - 1);
        return rows.followsGap(index)
                || (rows.headsTypedColumn(index) && !rows.resemblesRowsBelow(index))
                || above.count() > 1
                || above.text(0).contains(" ");
    }

    private boolean readsLikeTitle(int index) {
        return rows.followsGap(index + 1) || !rows.isLabels(index) || rows.readsLikeProse(index);
    }

    private DataflowException undecided(int one, int other) {
        return undecided(rows.get(one), rows.get(other));
    }

    private DataflowException undecided(Cells one, Cells other) {
        return new DataflowException(
                "%s: cannot tell whether the header is line %d (%s) or line %d (%s). Set the option headerLine to the header's line."
                        .formatted(file, one.line(), one.quoted(), other.line(), other.quoted()));
    }
}
