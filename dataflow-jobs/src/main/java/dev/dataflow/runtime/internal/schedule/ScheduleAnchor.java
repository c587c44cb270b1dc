package dev.dataflow.runtime.internal.schedule;

import dev.dataflow.job.TimeArguments;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;

/**
 * A schedule's first run, from which its slots count.
 *
 * @param local the time on the wall as it was asked for, which the instant cannot tell if a clock change skips it
 */
record ScheduleAnchor(Instant instant, LocalDateTime local, ZoneId zone) {

    static ScheduleAnchor at(ZonedDateTime time) {
        ZonedDateTime whole = time.truncatedTo(ChronoUnit.SECONDS);
        return new ScheduleAnchor(whole.toInstant(), whole.toLocalDateTime(), whole.getZone());
    }

    static ScheduleAnchor at(LocalDateTime local, ZoneId zone) {
        LocalDateTime whole = local.truncatedTo(ChronoUnit.SECONDS);
        return new ScheduleAnchor(whole.atZone(zone).toInstant(), whole, zone);
    }

    static ScheduleAnchor parse(String text, ZoneId zone) {
        try {
            return at(LocalDateTime.parse(text.strip().replace(' ', 'T')), zone);
        } catch (DateTimeParseException notLocal) {
            return at(TimeArguments.parse(text, zone).atZone(zone));
        }
    }

    /** A text that {@link #parse} reads back. It is local where it can be, so that a change of zone keeps the hour. */
    String encode() {
        return local.atZone(zone).toInstant().equals(instant) ? local.toString() : instant.toString();
    }
}
