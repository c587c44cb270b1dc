package dev.dataflow.value.internal;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Reads the commonest ISO dates, several times faster than a {@code DateTimeFormatter}. */
public final class IsoDates {
    private static final int DATE = "2024-01-31".length();
    private static final int DATE_TIME = "2024-01-31T10:15:30".length();
    private static final int NANO_DIGITS = 9;

    private IsoDates() {}

    /** Returns null for text of any other shape, and throws a {@link java.time.DateTimeException} for 30 February. */
    public static @Nullable Temporal parse(String text) {
        int length = text.length();
        if ((length != DATE && length < DATE_TIME) || !beginsLikeOne(text)) {
            return null;
        }
        int century = pair(text, 0);
        int year = pair(text, 2);
        int month = pair(text, 5);
        int day = pair(text, 8);
        if ((century | year | month | day) < 0) {
            return null;
        }
        LocalDate date = LocalDate.of(century * 100 + year, month, day);
        return length == DATE ? date : withTime(date, text);
    }

    static boolean beginsLikeOne(String text) {
        return text.length() >= DATE && text.charAt(4) == '-' && text.charAt(7) == '-';
    }

    private static @Nullable Temporal withTime(LocalDate date, String text) {
        int hour = pair(text, 11);
        int minute = pair(text, 14);
        int second = pair(text, 17);
        char joint = text.charAt(DATE);
        if ((hour | minute | second) < 0
                || (joint != 'T' && joint != ' ')
                || text.charAt(13) != ':'
                || text.charAt(16) != ':') {
            return null;
        }
        int at = DATE_TIME;
        int nanos = 0;
        if (at + 1 < text.length() && text.charAt(at) == '.') {
            at++;
            for (int place = 0; place < NANO_DIGITS; place++) {
                boolean more = at < text.length() && NumberText.isDigit(text.charAt(at));
                nanos = nanos * 10 + (more ? text.charAt(at++) - '0' : 0);
            }
        }
        LocalDateTime local = date.atTime(hour, minute, second, nanos);
        if (at == text.length()) {
            return local;
        }
        return switch (text.charAt(at)) {
            case 'Z', '+', '-' -> local.atOffset(ZoneOffset.of(text.substring(at)));
            default -> null;
        };
    }

    /** The number that two digits spell, or -1. */
    static int pair(String text, int at) {
        char tens = text.charAt(at);
        char ones = text.charAt(at + 1);
        return NumberText.isDigit(tens) && NumberText.isDigit(ones) ? (tens - '0') * 10 + (ones - '0') : -1;
    }
}
