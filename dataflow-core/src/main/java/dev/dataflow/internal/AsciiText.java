package dev.dataflow.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Spells the commonest numbers and dates straight into bytes: plain digits, and ISO dates that always have seconds. */
public final class AsciiText {
    /** The most bytes that one value takes. */
    public static final int LONGEST = 32;

    /** Every character that may come up. */
    public static final String ALPHABET = "0123456789-.:T";

    private static final int LONG_DIGITS = 18;
    private static final int MAX_YEAR = 9999;

    private AsciiText() {}

    /** Returns the index after the text, or -1 for a value of any other type or size. */
    public static int put(Object value, byte[] into, int at) {
        Kind kind = value instanceof Long || value instanceof Integer
                ? Kind.WHOLE
                : value instanceof BigDecimal
                        ? Kind.DECIMAL
                        : value instanceof LocalDate
                                ? Kind.DATE
                                : value instanceof LocalDateTime ? Kind.DATE_TIME : null;
        return kind == null ? -1 : kind.put(value, into, at);
    }

    /** A method for each, so that the JIT compiler does not copy them all into every caller. */
    private enum Kind {
        WHOLE {
            @Override
            int put(Object value, byte[] into, int at) {
                return putNumber(value instanceof Long whole ? whole : (Integer) value, 0, into, at);
            }
        },
        DECIMAL {
            @Override
            int put(Object value, byte[] into, int at) {
                BigDecimal number = (BigDecimal) value;
                int scale = number.scale();
                return scale >= 0 && scale <= LONG_DIGITS && number.precision() <= LONG_DIGITS
                        ? putNumber(number.scaleByPowerOfTen(scale).longValue(), scale, into, at)
                        : -1;
            }
        },
        DATE {
            @Override
            int put(Object value, byte[] into, int at) {
                return putDate((LocalDate) value, into, at);
            }
        },
        DATE_TIME {
            @Override
            int put(Object value, byte[] into, int at) {
                LocalDateTime time = (LocalDateTime) value;
                int end = putDate(time.toLocalDate(), into, at);
                return end < 0 ? end : putTime(time.toLocalTime(), into, end);
            }
        };

        abstract int put(Object value, byte[] into, int at);
    }

    /** As {@link #put}, or null. */
    public static @Nullable String of(Object value) {
        byte[] text = new byte[LONGEST];
        int end = put(value, text, 0);
        return end < 0 ? null : new String(text, 0, end, ISO_8859_1);
    }

    private static int putNumber(long unscaled, int scale, byte[] into, int at) {
        if (unscaled == Long.MIN_VALUE) {
            return -1;
        }
        long rest = Math.abs(unscaled);
        int digits = 1;
        for (long bound = 10; digits <= LONG_DIGITS && rest >= bound; bound *= 10) {
            digits++;
        }
        into[at] = '-';
        int start = unscaled < 0 ? at + 1 : at;
        int end = start + (scale == 0 ? digits : Math.max(digits, scale + 1) + 1);
        int point = scale == 0 ? -1 : end - 1 - scale;
        for (int place = end - 1; place >= start; place--) {
            if (place == point) {
                into[place] = '.';
            } else {
                into[place] = (byte) ('0' + rest % 10);
                rest /= 10;
            }
        }
        return end;
    }

    private static int putDate(LocalDate date, byte[] into, int at) {
        int year = date.getYear();
        if (year < 0 || year > MAX_YEAR) {
            return -1;
        }
        putPair(year / 100, into, at);
        putPair(year % 100, into, at + 2);
        into[at + 4] = '-';
        putPair(date.getMonthValue(), into, at + 5);
        into[at + 7] = '-';
        putPair(date.getDayOfMonth(), into, at + 8);
        return at + 10;
    }

    @SuppressWarnings("JavaLocalTimeGetNano")
    private static int putTime(LocalTime time, byte[] into, int at) {
        into[at] = 'T';
        putPair(time.getHour(), into, at + 1);
        into[at + 3] = ':';
        putPair(time.getMinute(), into, at + 4);
        into[at + 6] = ':';
        putPair(time.getSecond(), into, at + 7);
        int end = at + 9;
        if (time.getNano() != 0) {
            into[end++] = '.';
            for (int rest = time.getNano(), unit = 100_000_000; rest > 0; rest %= unit, unit /= 10) {
                into[end++] = (byte) ('0' + rest / unit);
            }
        }
        return end;
    }

    private static void putPair(int pair, byte[] into, int at) {
        into[at] = (byte) ('0' + pair / 10);
        into[at + 1] = (byte) ('0' + pair % 10);
    }
}
