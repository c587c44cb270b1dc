package dev.dataflow.value.internal;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number as people write it, taken apart but not yet given a meaning.
 *
 * @param digits the sign and the digits, with a point in place of {@code mark}
 * @param mark the decimal mark that the text shows or implies, or 0
 * @param doubtful whether {@code mark} could also separate thousands, as in {@code 1,234}
 * @param exponent such as {@code e-3}, or empty
 */
public record NumberText(String digits, char mark, boolean doubtful, String exponent) {
    // Parsing and printing take more than linear time in the number of digits.
    static final int MAX_DIGITS = 20_000;

    private static final String SPACES = " \u00a0\u202f\u2009";
    private static final String GROUP_MARKS = ".,'’" + SPACES;
    private static final Pattern EXPONENT = Pattern.compile("[eE][-+]?[0-9]{1,9}$");

    /** Returns null if the text is no number. */
    public static @Nullable NumberText parse(String text) {
        if (!text.isEmpty() && text.length() <= MAX_DIGITS && allDigits(text, 0)) {
            return new NumberText(text, (char) 0, false, "");
        }
        int start = 0;
        int end = text.length();
        while (start < end && !isDigit(text.charAt(start)) && !isMark(text.charAt(start))) {
            start++;
        }
        while (end > start && !isDigit(text.charAt(end - 1)) && !isMark(text.charAt(end - 1))) {
            end--;
        }
        if (start == end || end - start > MAX_DIGITS) {
            return null;
        }
        String sign = start == 0 && end == text.length() ? "" : sign(text.substring(0, start), text.substring(end));
        if (sign == null) {
            return null;
        }
        String body = text.substring(start, end);
        if (body.indexOf('e') < 0 && body.indexOf('E') < 0) {
            return of(sign, body, "");
        }
        Matcher exponent = EXPONENT.matcher(body);
        return exponent.find() ? of(sign, body.substring(0, exponent.start()), exponent.group()) : null;
    }

    /** The sign that the text around the digits gives, or null if it is more than a sign and a currency. */
    private static @Nullable String sign(String before, String after) {
        StringBuilder signs = new StringBuilder();
        int currencies = 0;
        for (char c : (before + "0" + after).toCharArray()) {
            if (Character.getType(c) == Character.CURRENCY_SYMBOL && c != '¢') {
                currencies++;
            } else if (!Character.isWhitespace(c) && SPACES.indexOf(c) < 0) {
                signs.append(c == '−' ? '-' : c);
            }
        }
        if (currencies > 1) {
            return null;
        }
        return switch (signs.toString()) {
            case "0", "+0" -> "";
            case "-0", "0-", "(0)" -> "-";
            default -> null;
        };
    }

    private static @Nullable NumberText of(String sign, String body, String exponent) {
        int last = Math.max(body.lastIndexOf('.'), body.lastIndexOf(','));
        char mark = last < 0 ? 0 : body.charAt(last);
        if (last < 0 || body.indexOf(mark) < last) {
            String whole = ungrouped(body);
            char implied = last < 0 ? 0 : other(mark);
            return whole == null || whole.isEmpty()
                    ? null
                    : new NumberText(sign.concat(whole), implied, false, exponent);
        }
        String whole = ungrouped(body.substring(0, last));
        String fraction = body.substring(last + 1);
        if (whole == null || !allDigits(fraction, 0) || (fraction.isEmpty() && (whole.isEmpty() || mark == ','))) {
            return null;
        }
        boolean doubtful =
                fraction.length() == 3 && last >= 1 && last <= 3 && body.charAt(0) != '0' && exponent.isEmpty();
        return new NumberText(sign.concat(whole).concat(".").concat(fraction), mark, doubtful, exponent);
    }

    /** The digits without their separators, which must be of one kind and mark thousands (or lakhs); else null. */
    private static @Nullable String ungrouped(String text) {
        StringBuilder digits = new StringBuilder(text.length());
        char separator = 0;
        int run = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (isDigit(c)) {
                digits.append(c);
                run++;
                continue;
            }
            boolean fits = separator == 0
                    ? GROUP_MARKS.indexOf(c) >= 0 && run >= 1 && run <= 3 && text.charAt(0) != '0'
                    : c == separator && (run == 3 || (run == 2 && c == ','));
            if (!fits) {
                return null;
            }
            separator = c;
            run = 0;
        }
        return separator == 0 || run == 3 ? digits.toString() : null;
    }

    /** The value, if the mark is a decimal mark. */
    BigDecimal asWritten() {
        BigDecimal value = new BigDecimal(digits.concat(exponent));
        if (Math.abs((long) value.scale()) > MAX_DIGITS) {
            throw new UnfitValueException("has more than the %d digits that a number may have".formatted(MAX_DIGITS));
        }
        return value;
    }

    /** The value, if a doubtful mark separates thousands. */
    BigDecimal asThousands() {
        return new BigDecimal(digits.replace(".", ""));
    }

    static char other(char mark) {
        return mark == '.' ? ',' : '.';
    }

    public static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isMark(char c) {
        return c == '.' || c == ',';
    }

    /** Whether the text has nothing but digits, or nothing, from this index on. */
    public static boolean allDigits(String text, int start) {
        for (int i = start; i < text.length(); i++) {
            if (!isDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }
}
