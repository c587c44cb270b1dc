package dev.dataflow.xlsx.internal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives the value of merged cells to each row that they span. Sees a sheet's rows in order. */
final class MergeFiller {
    private final MergedCells merged;
    private final List<Open> open = new ArrayList<>();

    private record Open(
            CellRange area, Object value, @Nullable String fault) {}

    MergeFiller(MergedCells merged) {
        this.merged = merged;
    }

    /**
     * Fills a row's empty cells, and returns how many cells it has at least.
     *
     * @param faults why cells have no usable value, by column
     */
    int fill(long row, @Nullable Object[] cells, Map<Integer, String> faults) throws IOException {
        open.removeIf(above -> above.area.bottom() < row);
        int width = 0;
        for (Open above : open) {
            int column = above.area.left();
            if (cells[column] == null || (cells[column] instanceof String text && text.isEmpty())) {
                cells[column] = above.value;
                width = Math.max(width, column + 1);
                if (above.fault != null) {
                    faults.put(column, above.fault);
                }
            }
        }
        for (CellRange area = merged.find(row, 0); area != null; area = merged.find(row, area.left() + 1)) {
            Object value = cells[area.left()];
            if (value != null && open.size() < cells.length) {
                open.add(new Open(area, value, faults.get(area.left())));
            }
        }
        return width;
    }
}
