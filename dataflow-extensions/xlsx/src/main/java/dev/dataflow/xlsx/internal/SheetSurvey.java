package dev.dataflow.xlsx.internal;

import dev.dataflow.file.CellGrid;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import javax.xml.stream.XMLStreamException;

/** Scans a sheet for its merged cells and for formulas without results. That extra pass is made only when needed. */
final class SheetSurvey implements Closeable {
    private final WorkbookIndex book;
    private final String sheet;
    private final MergedCells merged = new MergedCells();
    private final BitSet columnsWithResults = new BitSet();
    private boolean asksForCalculation;
    private boolean surveyed;

    SheetSurvey(WorkbookIndex book, String sheet) {
        this.book = book;
        this.sheet = sheet;
        this.asksForCalculation = book.asksForCalculation();
    }

    MergedCells merged() throws IOException, XMLStreamException {
        survey();
        return merged;
    }

    /**
     * Whether a formula's 0 in this column stands for a result that nobody has worked out. A program that asks for a
     * calculation may still store true results, which the column's other formulas then show.
     */
    boolean storesZeroForNoResult(int column) throws IOException, XMLStreamException {
        survey();
        return asksForCalculation && !(book.wasCalculated() && columnsWithResults.get(column));
    }

    boolean asksForCalculation() {
        return asksForCalculation;
    }

    static boolean isZero(String stored) {
        return stored.equals("0") || stored.equals("0.0");
    }

    private void survey() throws IOException, XMLStreamException {
        if (surveyed) {
            return;
        }
        surveyed = true;
        try (XmlPart part = book.openSheet(sheet)) {
            int column = -1;
            boolean formula = false;
            for (String name = part.next(); name != null; name = part.next()) {
                switch (name) {
                    case "row" -> column = -1;
                    case "c" -> {
                        String reference = part.attribute("r");
                        column = reference == null ? column + 1 : CellRange.columnOf(reference);
                        formula = false;
                    }
                    case "f" -> formula = column >= 0 && column < CellGrid.MAX_COLUMNS;
                    case "v" -> {
                        if (formula && !columnsWithResults.get(column)) {
                            String stored = part.text();
                            columnsWithResults.set(column, !stored.isEmpty() && !isZero(stored));
                        }
                    }
                    case "sheetCalcPr" -> asksForCalculation |= part.flag("fullCalcOnLoad");
                    case "mergeCell" -> {
                        CellRange area = CellRange.parse(part.attribute("ref"));
                        if (area != null) {
                            merged.add(area);
                        }
                    }
                    default -> {}
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        merged.close();
    }
}
