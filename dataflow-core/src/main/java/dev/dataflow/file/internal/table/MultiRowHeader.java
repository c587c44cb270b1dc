package dev.dataflow.file.internal.table;

import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Joins a header of several rows, as when {@code Shop} spans two rows and {@code Sales} stands over two titles. */
final class MultiRowHeader {
    private static final int MAX_ROWS = 4;
    private static final Pattern UNIT = Pattern.compile(
            "[(\\[]\\D+[)\\]]|-|(?i:in )?(?:\\p{Sc}|%|°[CF]?|EUR|USD|GBP|CHF|JPY"
                    + "|[kcm]?(?:g|m[²³23]?|l|s|W|Wh)|t|h|min|(?i:pcs|pieces|units|stk\\.?|stück|days|hours|years))(?:/\\p{L}+)?");

    private final LeadingRows rows;
    private final Cells.Source source;

    MultiRowHeader(LeadingRows rows, Cells.Source source) {
        this.rows = rows;
        this.source = source;
    }

    /** The last row of the header that begins with this one. */
    int bottom(int top) {
        int bottom = top;
        while (bottom + 1 < top + MAX_ROWS && continuesBelow(top, bottom)) {
            bottom++;
        }
        return bottom;
    }

    private boolean continuesBelow(int top, int upper) {
        int lower = upper + 1;
        if (lower >= rows.size() || rows.followsGap(lower) || !rows.isLabels(lower)) {
            return false;
        }
        if (isMerged(upper)) {
            return true;
        }
        if (rows.holes(lower).noneMatch(join(top, upper)::has) || rows.resemblesRowsBelow(lower)) {
            return false;
        }
        long gained = rows.expectedIn(join(top, lower)) - rows.expectedIn(join(top, upper));
        Cells row = rows.get(lower);
        boolean titled = rows.headsTypedColumn(lower)
                || row.columns().filter(i -> row.kind(i).isTyped()).count() > 1;
        return gained > 0 || (gained == 0 && titled && dividesGroup(upper));
    }

    /** Whether the next row has a title where this one has none, or only repeats its neighbour. */
    boolean dividesGroup(int upper) {
        Cells row = rows.get(upper);
        return rows.get(upper + 1)
                .columns()
                .anyMatch(i -> i > 0 && (!row.has(i) || row.text(i).equals(row.text(i - 1))));
    }

    /** Whether a sheet merges this row with the next. Asking costs a pass over it, so the cells must suggest it first. */
    boolean isMerged(int upper) {
        if (upper < 0 || upper + 1 >= rows.size() || rows.followsGap(upper + 1)) {
            return false;
        }
        int lower = upper + 1;
        Cells next = rows.get(lower);
        int[] holes = rows.holes(lower).toArray();
        return rows.isLabels(lower)
                && IntStream.range(Math.max(0, lower + 1 - MAX_ROWS), lower)
                        .mapToObj(rows::get)
                        .anyMatch(row -> row.columns()
                                .filter(i -> Arrays.binarySearch(holes, i) >= 0
                                        || next.text(i).equals(row.text(i)))
                                .anyMatch(i -> source.mergedUntil(row.line(), i) >= next.line()));
    }

    /** The first row of the header that ends with this one: rows above belong to it while they supply missing titles. */
    int top(int bottom) {
        int top = bottom;
        for (int i = bottom - 1; i >= 0 && i > bottom - MAX_ROWS && !rows.followsGap(i + 1); i--) {
            Cells row = rows.get(i);
            Cells known = join(top, bottom);
            boolean supplies = rows.holes(bottom).anyMatch(column -> row.has(column) && !known.has(column));
            if (rows.isLabels(i) && ((supplies && (row.filled() > 1 || rows.expectedIn(row) > 0)) || isMerged(i))) {
                top = i;
            }
        }
        return top;
    }

    /** Each column's lowest title; or that with its group's before it, if such a name is expected. */
    Cells join(int top, int bottom) {
        Cells last = rows.get(bottom);
        int count = IntStream.rangeClosed(top, bottom)
                .map(i -> i == bottom ? last.count() : rows.get(i).extent())
                .max()
                .orElse(0);
        @Nullable Object[] titles = new Object[count];
        for (int i = top; i <= bottom; i++) {
            Cells row = rows.get(i);
            row.columns().forEach(column -> titles[column] = row.values()[column]);
        }
        if (bottom > 0 && !rows.followsGap(bottom)) {
            Cells groups = rows.get(bottom - 1);
            String group = "";
            for (int column = 0; column < count; column++) {
                group = groups.has(column) ? groups.text(column) + " " : group;
                String title = last.text(column);
                if (last.has(column) && !rows.isExpected(title) && rows.isExpected(group + title)) {
                    titles[column] = group + title;
                }
            }
        }
        return new Cells(titles, last.line(), last.size(), false);
    }

    /** Whether the row under the header holds nothing but units, above numbers, and lacks what the data has. */
    boolean hasUnitsBelow(int header) {
        int index = header + 1;
        if (index + 1 >= rows.size() || rows.followsGap(index)) {
            return false;
        }
        Cells row = rows.get(index);
        return row.filled() > 0
                && rows.get(header).filled() > 1
                && row.columns()
                        .allMatch(column -> UNIT.matcher(row.text(column)).matches()
                                && rows.kindBelow(index, column).isTyped())
                && (rows.holes(index).findAny().isPresent()
                        || row.columns().allMatch(column -> row.kind(column) == CellKind.TEXT));
    }
}
