package dev.dataflow.file.internal;

import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.regex.Pattern;

/** Tells a closing row of totals from data. The word alone is not enough, since it may be a name. */
final class Totals {
    private static final Pattern WORD =
            Pattern.compile("(?i)(grand ?)?total[es]?:?|sum(me)?:?|gesamt(summe)?:?|totaal:?");
    private static final int LONGEST_WORD = 12;

    private Totals() {}

    /** Asked of every row, so most are told by their first letter. */
    static boolean beginsWithTheWord(Cells row) {
        return row.count() > 1
                && row.values()[0] instanceof String text
                && !text.isEmpty()
                && text.length() <= LONGEST_WORD
                && "TtSsGg".indexOf(text.charAt(0)) >= 0
                && WORD.matcher(text).matches();
    }

    /** Whether the row has only numbers after the word, and lacks what all first rows have or holds a column's sum. */
    static boolean isTotal(Row row, List<Row> firstRows) {
        List<Row> data = firstRows.stream().filter(other -> !other.equals(row)).toList();
        boolean anyNumber = false;
        boolean shown = false;
        for (int i = 1; i < row.size(); i++) {
            int column = i;
            Object value = row.get(column);
            if (value == null) {
                shown |= data.stream().allMatch(other -> other.get(column) != null);
            } else if (Values.isNumber(Values.text(value))) {
                anyNumber = true;
                shown |= isSum(value, data, column);
            } else {
                return false;
            }
        }
        return data.size() > 1 && anyNumber && shown;
    }

    private static boolean isSum(Object total, List<Row> data, int column) {
        Converter<BigDecimal> numbers = Values.converter(BigDecimal.class, "");
        try {
            BigDecimal rest = numbers.convert(total);
            for (Row row : data) {
                BigDecimal number = numbers.convert(row.get(column));
                rest = rest == null || number == null ? rest : rest.subtract(number, MathContext.DECIMAL128);
            }
            return rest != null && rest.signum() == 0;
        } catch (RejectedItemException notPlainNumbers) {
            return false;
        }
    }
}
