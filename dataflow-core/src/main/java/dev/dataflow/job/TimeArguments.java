package dev.dataflow.job;

import dev.dataflow.UsageException;
import dev.dataflow.value.Names;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;

/** Reads the times that people give to commands and requests. */
public final class TimeArguments {

    private TimeArguments() {}

    /** Reads ISO 8601: with an offset, or a local time or a date in the zone. A space may stand for the {@code T}. */
    public static Instant parse(String text, ZoneId zone) {
        String iso = text.strip().replace(' ', 'T');
        try {
            if (iso.indexOf('T') < 0) {
                return LocalDate.parse(iso).atStartOfDay(zone).toInstant();
            }
            TemporalAccessor time =
                    DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, ZonedDateTime::from, LocalDateTime::from);
            return (time instanceof LocalDateTime local ? local.atZone(zone) : (ZonedDateTime) time).toInstant();
        } catch (DateTimeParseException e) {
            throw new UsageException(
                    "'%s' is not a time. Write it as 2030-03-31T06:30, or in UTC as 2030-03-31T06:30:00Z."
                            .formatted(text),
                    e);
        }
    }

    /** A stored name may be one that only a newer Java knows. */
    public static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new UsageException(
                    "'%s' is not a time zone that this Java knows. %sZones are named like Europe/Paris or UTC."
                            .formatted(name, Names.hint(name, ZoneId.getAvailableZoneIds())),
                    e);
        }
    }
}
