package dev.dataflow.file.internal.table;

import dev.dataflow.RejectedItemException;
import dev.dataflow.value.Converter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Adds up one column, to check whether a row that looks like a total is one. */
final class ColumnSum {
    private static final BigDecimal DOUBLE_NOISE = new BigDecimal("1e-12");

    private BigDecimal sum = BigDecimal.ZERO;
    private boolean complete;
    private boolean signed;
    private int scale;
    private int count;

    /** What a cell says of its row. */
    enum Sign {
        SUM,
        /** Nothing speaks against a sum. */
        HINT,
        NONE
    }

    /** @param whole whether these are all the rows that the total would cover */
    ColumnSum(List<Cells> rows, int column, Converter<BigDecimal> numbers, boolean whole) {
        complete = whole;
        for (Cells row : rows) {
            try {
                BigDecimal number = row.has(column) ? numbers.convert(row.values()[column]) : null;
                if (number != null) {
                    sum = sum.add(number, MathContext.DECIMAL128);
                    signed |= number.signum() < 0;
                    scale = Math.max(scale, number.scale());
                    count++;
                }
            } catch (RejectedItemException unreadable) {
                complete = false;
            }
        }
    }

    Sign compare(BigDecimal total) {
        if (sum.signum() == 0 && !signed) {
            return Sign.NONE;
        }
        if (total.subtract(sum).abs().compareTo(rounding(Math.max(scale, total.scale()))) <= 0) {
            return Sign.SUM;
        }
        if (complete) {
            return Sign.NONE;
        }
        // Further rows can only add to a sum of positive numbers.
        return signed ? Sign.HINT : total.compareTo(sum) > 0 ? Sign.SUM : Sign.NONE;
    }

    /** A spreadsheet adds doubles, and may have rounded each number only as it saved it. */
    private BigDecimal rounding(int places) {
        BigDecimal shown = places <= 0 ? BigDecimal.ZERO : BigDecimal.valueOf(5L * count, places + 1);
        return shown.max(sum.abs().multiply(DOUBLE_NOISE));
    }
}
