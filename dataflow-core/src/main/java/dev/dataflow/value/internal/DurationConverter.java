package dev.dataflow.value.internal;

import dev.dataflow.value.Values;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as spreadsheets spell them, such as {@code 36:15:00}, and in ISO's form. */
public final class DurationConverter {
    private static final Pattern CLOCK = Pattern.compile("(-?)(\\d+):([0-5]\\d)(?::([0-5]\\d(?:[.,]\\d{1,9})?))?");

    private DurationConverter() {}

    static Duration read(Object value) {
        String text = Values.text(value).strip();
        Matcher clock = CLOCK.matcher(text);
        if (clock.matches()) {
            String seconds = clock.group(4) == null ? "0" : clock.group(4);
            text = clock.group(1) + "PT" + clock.group(2) + "H" + clock.group(3) + "M" + seconds + "S";
        }
        try {
            return Duration.parse(text);
        } catch (DateTimeException e) {
            throw new UnfitValueException("is not a duration such as 36:15:00 or PT15M");
        }
    }

    public static String clock(Duration duration) {
        Duration size = duration.abs();
        long hours = size.toHours();
        String rest = DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(size));
        return (duration.isNegative() ? "-" : "") + (hours < 10 ? "0" : "") + hours + rest.substring(2);
    }

    static LocalTime asTimeOfDay(Duration duration) {
        if (duration.isNegative() || duration.toDays() > 0) {
            throw new UnfitValueException("is a duration outside 0 to 24 hours, and so no time of day");
        }
        return LocalTime.MIDNIGHT.plus(duration);
    }
}
