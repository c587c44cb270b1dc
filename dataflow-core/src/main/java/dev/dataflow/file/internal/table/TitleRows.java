package dev.dataflow.file.internal.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides whether the rows above a header are only titles, such as {@code Account,123}, and so may be skipped. */
final class TitleRows {
    private final LeadingRows rows;
    private final int header;
    private final boolean named;
    private final boolean gap;
    private final List<Cells> above;

    /**
     * @param top the header's first row
     * @param header its last row
     * @param named whether it has the expected names
     */
    TitleRows(LeadingRows rows, int top, int header, boolean named) {
        this.rows = rows;
        this.header = header;
        this.named = named;
        this.gap = rows.followsGap(top);
        this.above = rows.above(top)
                .filter(row -> row.filled() > 0 && !LeadingRows.isCaption(key(row)) && !key(row).startsWith("# "))
                .toList();
    }

    /** The first row of a table above the header, if there seems to be one. */
    @Nullable
    Cells table() {
        List<Cells> wide = above.stream().filter(row -> row.filled() > 1).toList();
        if (!wide.isEmpty() && (wide.size() == 1 ? isDataRow(wide.get(0)) : isTable(wide))) {
            return wide.get(0);
        }
        List<Cells> words = above.stream()
                .filter(row -> row.filled() == 1 && !key(row).contains(" "))
                .toList();
        long codes = words.stream().filter(TitleRows::hasCode).count();
        return words.size() > 2 && (codes > 1 || !(named || gap)) ? words.get(0) : null;
    }

    private boolean isDataRow(Cells row) {
        return row.filled() >= rows.get(header).filled()
                && row.columns().anyMatch(column -> row.kind(column).isTyped())
                && rows.fitsBelow(row, header)
                && (!gap || hasCode(row));
    }

    private boolean isTable(List<Cells> block) {
        List<Cells> body = block.subList(1, block.size());
        long names = rows.expectedIn(block.get(0));
        boolean fits = rows.fitsBelow(block.get(block.size() - 1), header);
        if (named && gap && body.size() == 1 && names == 0 && !fits) {
            // One line of summary under its own headings.
            return false;
        }
        if (names > 1 || body.stream().anyMatch(TitleRows::hasCode)) {
            return true;
        }
        boolean pairs = block.stream().allMatch(row -> row.filled() == 2);
        if (pairs && named && rows.get(header).filled() > 2 && (gap || !fits)) {
            return false;
        }
        if (body.size() == 1) {
            return gap ? !pairs : fits;
        }
        // The values of a column are of one kind, while those of details are not.
        List<CellKind> values =
                body.stream().map(row -> row.kind(row.extent() - 1)).toList();
        return !pairs
                || (fits && !gap)
                || CellKind.usual(values.stream()).isTyped()
                || values.stream().noneMatch(CellKind::isTyped);
    }

    /** Whether the row begins as a record does, with something like {@code 17} or {@code a1}. */
    private static boolean hasCode(Cells row) {
        return !key(row).contains(" ") && row.hasDigit(row.firstColumn());
    }

    private static String key(Cells row) {
        return row.text(row.firstColumn());
    }
}
