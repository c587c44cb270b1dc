package dev.dataflow.xlsx.internal;

import dev.dataflow.RejectedItemException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's number format says about its number: a workbook has no other way to tell a date.
 *
 * @param padding for a format such as {@code 00000}, the zeros before a whole number
 */
public record NumberStyle(
        boolean date,
        boolean time,
        boolean elapsed,
        @Nullable ZeroPadding padding) {
    static final NumberStyle PLAIN = new NumberStyle(false, false, false, null);

    /** The digits that a spreadsheet shows, and that every double holds. */
    static final int EXACT_DIGITS = 15;

    private static final MathContext SHOWN = new MathContext(EXACT_DIGITS);

    static final long MILLIS_PER_DAY = 86_400_000;
    static final LocalDateTime EPOCH = LocalDateTime.of(1899, 12, 30, 0, 0);

    /** Day 60 is 29 February 1900, which never was, so the days before it are counted differently. */
    static final int FIRST_REGULAR_DAY = 61;

    static final int DAYS_UNTIL_YEAR_10000 = 2_958_466;
    private static final Set<Integer> DATE_FORMATS = Set.of(
            14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 73, 74, 81);
    private static final int DAYS_UNTIL_1904 = 1_462;
    private static final int LONG_DIGITS = 18;

    /** No double has more decimal places, or a larger exponent. */
    private static final int MAX_SCALE = 1_074;

    private static final Pattern LITERALS =
            Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|am/pm|a/p");

    /** A place for a digit that is not one of a fraction of a second. */
    private static final Pattern DIGIT = Pattern.compile("^[^;]*(?:[#?]|(?<![.,0])0)");

    /** @param code the format, or null for one of those that the standard numbers and no file spells out */
    public static NumberStyle of(int id, @Nullable String code) {
        String format = LITERALS.matcher(code == null ? builtIn(id) : code.toLowerCase(Locale.ROOT))
                .replaceAll("");
        ZeroPadding padding = code == null ? null : ZeroPadding.of(code);
        if (padding != null) {
            return new NumberStyle(false, false, false, padding);
        }
        // Some programs write a unit without its quotes, as in #,##0.00 USD.
        if (DIGIT.matcher(format).find()) {
            return PLAIN;
        }
        boolean time = format.contains("h") || format.contains("s");
        boolean date = format.contains("d") || format.contains("y") || (!time && format.contains("m"));
        return new NumberStyle(date, time, format.contains("["), null);
    }

    private static String builtIn(int id) {
        return switch (id) {
            case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80 -> "h";
            case 22, 77 -> "dh";
            case 46, 79 -> "[h]";
            default -> DATE_FORMATS.contains(id) ? "d" : "";
        };
    }

    /** @param exact whether digits beyond those of a spreadsheet are meant */
    public Object value(String stored, boolean from1904, boolean exact) {
        if (date || time || elapsed) {
            return moment(stored, from1904);
        }
        Object number = number(stored, exact);
        return padding != null && number instanceof Long whole && whole >= 0 ? padding.apply(whole) : number;
    }

    private Object moment(String stored, boolean from1904) {
        double days = Double.parseDouble(stored);
        long millis = Math.round(days * MILLIS_PER_DAY);
        if (elapsed || (!date && (days < 0 || millis >= MILLIS_PER_DAY) && days < FIRST_REGULAR_DAY)) {
            return Duration.ofMillis(millis);
        }
        // Some numbered formats are dates in Japanese and times in Chinese, and there is no day 0 before 1900.
        if (days >= 0 && millis < MILLIS_PER_DAY && (!date || ((time || millis > 0) && !from1904))) {
            return LocalTime.MIDNIGHT.plus(Duration.ofMillis(millis));
        }
        if (!(days >= (from1904 ? 0 : 1) && days < DAYS_UNTIL_YEAR_10000 - (from1904 ? DAYS_UNTIL_1904 : 0))
                || (!from1904 && (int) days == FIRST_REGULAR_DAY - 1)) {
            throw new RejectedItemException("is formatted as a date, but its number %s is none".formatted(stored));
        }
        long shift = from1904 ? DAYS_UNTIL_1904 : days < FIRST_REGULAR_DAY ? 1 : 0;
        LocalDateTime moment = EPOCH.plus(Duration.ofMillis(millis + shift * MILLIS_PER_DAY));
        return !time && millis % MILLIS_PER_DAY == 0 ? moment.toLocalDate() : moment;
    }

    /** A whole number as a Long, any other as the decimal that a spreadsheet shows: 1.1 * 3 is 3.3. */
    private static Object number(String stored, boolean exact) {
        BigDecimal number = new BigDecimal(stored);
        if (Math.abs((long) number.scale()) > MAX_SCALE) {
            throw new NumberFormatException();
        }
        if (number.scale() != 0 && number.precision() > EXACT_DIGITS) {
            // Rounding never reaches the digits before the point, which may be an id's.
            boolean large = number.precision() - number.scale() > EXACT_DIGITS;
            number = exact || large ? shortest(number) : number.round(SHOWN).stripTrailingZeros();
        }
        if ((long) number.precision() - number.scale() > LONG_DIGITS) {
            return number;
        }
        boolean whole = number.scale() <= 0 || number.stripTrailingZeros().scale() <= 0;
        return whole ? (Object) number.longValue() : number;
    }

    /** Excel stores the 19.9 that was typed as 19.899999999999999. */
    private static BigDecimal shortest(BigDecimal stored) {
        double meant = stored.doubleValue();
        for (int digits = EXACT_DIGITS; digits <= EXACT_DIGITS + 1; digits++) {
            BigDecimal rounded = stored.round(new MathContext(digits));
            if (rounded.doubleValue() == meant) {
                return rounded.stripTrailingZeros();
            }
        }
        return stored;
    }
}
