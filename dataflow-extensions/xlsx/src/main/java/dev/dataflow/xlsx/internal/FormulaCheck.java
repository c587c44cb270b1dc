package dev.dataflow.xlsx.internal;

import dev.dataflow.file.CellGrid;
import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** Finds the formulas whose rows are no data: those without a result, and totals. Sees a sheet's cells in order. */
final class FormulaCheck {
    private static final Pattern SUM = Pattern.compile("(?i)=?(?:SUM\\(|SUBTOTAL\\(\\d+,)([$\\w]+:[$\\w]+)\\)");

    private final SheetSurvey survey;

    /** For each column, the last row of an array formula with no result. Only its first cell has the formula. */
    private int[] arrayEnds = {};

    private @Nullable String firstTrustedZero;

    FormulaCheck(SheetSurvey survey) {
        this.survey = survey;
    }

    /**
     * Whether the 0 that a cell stores is only a stand-in.
     *
     * @param array the cells that the formula fills, if it is an array's
     */
    boolean isStandIn(long row, int column, boolean hasFormula, @Nullable CellRange array)
            throws IOException, XMLStreamException {
        if (!hasFormula) {
            return column < arrayEnds.length && row <= arrayEnds[column];
        }
        if (!survey.storesZeroForNoResult(column)) {
            if (firstTrustedZero == null && survey.asksForCalculation()) {
                firstTrustedZero = CellRange.letters(column) + row;
            }
            return false;
        }
        if (array != null && array.right() < CellGrid.MAX_COLUMNS) {
            arrayEnds = arrayEnds.length > 0 ? arrayEnds : new int[CellGrid.MAX_COLUMNS];
            Arrays.fill(arrayEnds, array.left(), array.right() + 1, array.bottom());
        }
        return true;
    }

    /** The first cell whose 0 was taken as a result, although the workbook asks to be calculated. */
    @Nullable
    String firstTrustedZero() {
        return firstTrustedZero;
    }

    /** Whether the formula does nothing but add up cells above it in its own column. */
    static boolean isTotal(String formula, long row, int column) {
        if (!formula.endsWith(")")) {
            return false;
        }
        Matcher sum = SUM.matcher(formula);
        CellRange area = sum.matches() ? CellRange.parse(sum.group(1)) : null;
        return area != null && area.left() == column && area.right() == column && area.bottom() < row;
    }
}
