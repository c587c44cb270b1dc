package dev.dataflow.value.internal;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A time of day as people write it, with its offset and zone if it has them. */
record TimeText(
        LocalTime time,
        @Nullable ZoneOffset offset,
        @Nullable ZoneId zone) {
    private static final Pattern TIME = Pattern.compile(
            "(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?\\h*(?:([AP])M)?"
                    + "\\h*(?:(Z|UTC|GMT)|([-+]\\d\\d(?::?\\d\\d){0,2}))?(?:\\[([^\\]]+)])?",
            Pattern.CASE_INSENSITIVE);
    private static final int NOON = 12;

    /** Returns null if the text is no time, and throws a {@link java.time.DateTimeException} for an impossible one. */
    static @Nullable TimeText parse(String text) {
        Matcher m = TIME.matcher(text.strip());
        if (!m.matches()) {
            return null;
        }
        int hour = Integer.parseInt(m.group(1));
        if (m.group(5) != null) {
            if (hour > NOON) {
                return null;
            }
            hour = hour % NOON + (m.group(5).equalsIgnoreCase("P") ? NOON : 0);
        }
        int second = m.group(3) == null ? 0 : Integer.parseInt(m.group(3));
        int nanos = m.group(4) == null ? 0 : Integer.parseInt((m.group(4) + "00000000").substring(0, 9));
        ZoneOffset offset = m.group(7) == null ? null : ZoneOffset.of(m.group(7));
        return new TimeText(
                LocalTime.of(hour, Integer.parseInt(m.group(2)), second, nanos),
                m.group(6) == null ? offset : ZoneOffset.UTC,
                m.group(8) == null ? null : ZoneId.of(m.group(8)));
    }

    Temporal alone() {
        return offset == null ? time : OffsetTime.of(time, offset);
    }

    Temporal on(LocalDate date) {
        if (offset == null) {
            return zone == null ? date.atTime(time) : DateConverter.inZone(date.atTime(time), zone);
        }
        return zone == null
                ? date.atTime(time).atOffset(offset)
                : ZonedDateTime.ofInstant(date.atTime(time), offset, zone);
    }
}
