package dev.dataflow.xlsx.internal;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;

/** Dates and times as a Strict workbook stores them: ISO text, with the noise of the double that it was made from. */
final class IsoCell {
    private static final Pattern DATE = Pattern.compile("[\\d-]{10}");
    private static final Pattern DATE_TIME = Pattern.compile("[\\d-]{10}T[\\d:.]+");
    private static final Pattern TIME = Pattern.compile("T?\\d\\d:[\\d:.]+");
    private static final Pattern BELOW_NANOS = Pattern.compile("(\\.\\d{9})\\d+");
    private static final Pattern BELOW_MICROS = Pattern.compile("\\.\\d{7}");
    private static final int HALF_A_MILLI = 500_000;

    private IsoCell() {}

    /** Any other ISO form stays text, which converts to a date or time like that of a CSV file. */
    static Object value(String stored, NumberStyle style) {
        String text = BELOW_NANOS.matcher(stored).replaceFirst("$1");
        if (DATE.matcher(text).matches()) {
            return LocalDate.parse(text);
        }
        if (text.startsWith("PT")) {
            return Duration.parse(text).plusNanos(HALF_A_MILLI).truncatedTo(ChronoUnit.MILLIS);
        }
        if (DATE_TIME.matcher(text).matches()) {
            LocalDateTime moment = rounded(LocalDateTime.parse(text), text);
            boolean timeAlone = style.time() && !style.date() && !style.elapsed() && moment.getYear() < 1900;
            return timeAlone ? moment.toLocalTime() : moment;
        }
        if (TIME.matcher(text).matches()) {
            LocalDateTime moment = rounded(NumberStyle.EPOCH.with(LocalTime.parse(text.replace("T", ""))), text);
            Duration since = Duration.between(NumberStyle.EPOCH, moment);
            return style.elapsed() || since.toDays() > 0 ? since : moment.toLocalTime();
        }
        return stored;
    }

    private static LocalDateTime rounded(LocalDateTime moment, String text) {
        return BELOW_MICROS.matcher(text).find()
                ? moment.plusNanos(HALF_A_MILLI).truncatedTo(ChronoUnit.MILLIS)
                : moment;
    }
}
