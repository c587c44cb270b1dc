package dev.dataflow.internal;

import dev.dataflow.value.JsonText;
import java.math.BigDecimal;

/** How a decimal is spelled in JSON; apart from {@link JsonText}, for those who write without a mapper. */
public final class JsonNumbers {
    /** The longest number that Jackson reads by default. */
    private static final int MAX_DIGITS = 1_000;

    private JsonNumbers() {}

    /** Plain, as in every other format: {@code 1E+2} is no integer to many parsers. An exponent only past their limit. */
    public static String text(BigDecimal number) {
        String text = number.toString();
        if (text.indexOf('E') < 0) {
            return text;
        }
        long digits = number.scale() < 0 ? (long) number.precision() - number.scale() : number.scale() + 1L;
        return digits <= MAX_DIGITS ? number.toPlainString() : text;
    }
}
