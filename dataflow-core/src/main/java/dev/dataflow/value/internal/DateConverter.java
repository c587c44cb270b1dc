package dev.dataflow.value.internal;

import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/** Converts one column's values to dates and times. */
public final class DateConverter {
    private static final String LOSES_OFFSET =
            "has an offset, which a type without a time zone would lose. Set the option zone to have it moved there";

    private final DateSpelling spelling;
    private final @Nullable DatePattern stated;
    private final ColumnZone zone;

    DateConverter(DateSpelling spelling, ColumnZone zone) {
        this.spelling = spelling;
        this.zone = zone;
        this.stated = spelling.pattern().isEmpty() ? null : new DatePattern(spelling.pattern(), spelling.locale());
    }

    LocalDate date(Object value) {
        Object read = read(value);
        if (read instanceof LocalDate date) {
            return date;
        }
        LocalDateTime time = dateTime(read);
        if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new UnfitValueException("has a time of day, which a date would lose");
        }
        return time.toLocalDate();
    }

    LocalDateTime dateTime(Object value) {
        Object read = read(value);
        if (read instanceof LocalDateTime local) {
            return local;
        } else if (read instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        OffsetDateTime time = offsetDateTime(read);
        ZoneId given = zone.given();
        if (given != null) {
            ZonedDateTime there = time.atZoneSameInstant(given);
            if (!there.equals(there.withEarlierOffsetAtOverlap())) {
                zone.lostPass(there.toLocalDateTime(), given);
            }
            return there.toLocalDateTime();
        } else if (read instanceof Timestamp stamp) {
            return zone.asJdbcShows(stamp);
        } else if (!time.getOffset().equals(ZoneOffset.UTC)) {
            throw new UnfitValueException(LOSES_OFFSET);
        }
        zone.keptUtc();
        return time.toLocalDateTime();
    }

    OffsetDateTime offsetDateTime(Object value) {
        Object read = read(value);
        if (read instanceof OffsetDateTime time) {
            return time;
        } else if (read instanceof LocalDateTime local && zone.ofLocal(local) instanceof ZoneOffset offset) {
            return local.atOffset(offset);
        } else if (read instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        }
        return zonedDateTime(read).toOffsetDateTime();
    }

    ZonedDateTime zonedDateTime(Object value) {
        Object read = read(value);
        if (read instanceof ZonedDateTime zoned) {
            return zoned;
        } else if (read instanceof LocalDateTime local) {
            return inZone(local, zone.ofLocal(local));
        } else if (read instanceof LocalDate date) {
            // Where the clocks skip midnight, the day begins later.
            ZonedDateTime start = date.atStartOfDay(zone.ofLocal(date));
            return start.toLocalDate().equals(date) ? start : inZone(date.atStartOfDay(), start.getZone());
        } else if (read instanceof OffsetDateTime time) {
            return time.toZonedDateTime();
        } else if (modern(read) instanceof Instant instant) {
            return instant.atZone(ZoneOffset.UTC);
        }
        throw new UnfitValueException("is not a date");
    }

    /** A time that the clocks show twice takes its first pass. */
    static ZonedDateTime inZone(LocalDateTime local, ZoneId zone) {
        ZonedDateTime zoned = local.atZone(zone);
        if (!zoned.toLocalDateTime().equals(local)) {
            throw new UnfitValueException("does not exist in " + zone + ", whose clocks skip it");
        }
        return zoned;
    }

    static LocalTime time(Object value, ColumnZone zone) {
        Temporal read = readTime(value);
        if (read instanceof LocalTime local) {
            return local;
        }
        OffsetTime time = (OffsetTime) read;
        ZoneId given = zone.given();
        if (given != null) {
            return time.withOffsetSameInstant(onlyOffset(given)).toLocalTime();
        } else if (!time.getOffset().equals(ZoneOffset.UTC)) {
            throw new UnfitValueException(LOSES_OFFSET);
        }
        zone.keptUtc();
        return time.toLocalTime();
    }

    static OffsetTime offsetTime(Object value, ColumnZone zone) {
        Temporal read = readTime(value);
        return read instanceof LocalTime local ? local.atOffset(onlyOffset(zone.ofLocal(local))) : (OffsetTime) read;
    }

    private static ZoneOffset onlyOffset(ZoneId zone) {
        if (zone.normalized() instanceof ZoneOffset offset) {
            return offset;
        }
        throw new UnfitValueException(
                "has no date, on which the offset of " + zone + " depends. Give zone as an offset, such as +01:00");
    }

    private static Temporal readTime(Object value) {
        Object read = modern(value);
        try {
            if (value instanceof String string) {
                TimeText text = TimeText.parse(string);
                // A rejection stores a duration in ISO's form.
                read = text == null ? Duration.parse(string) : text.alone();
            }
        } catch (DateTimeException e) {
            throw new UnfitValueException("is not a time of day");
        }
        if (read instanceof LocalTime || read instanceof OffsetTime) {
            return (Temporal) read;
        } else if (read instanceof Duration elapsed) {
            return DurationConverter.asTimeOfDay(elapsed);
        }
        throw new UnfitValueException("is not a time of day");
    }

    /** The java.time form of a {@link Date} or one of its JDBC subclasses; any other value as it is. */
    @SuppressWarnings("JavaUtilDate")
    public static Object modern(Object value) {
        if (!(value instanceof Date date)) {
            return value;
        } else if (date instanceof java.sql.Date day) {
            return day.toLocalDate();
        }
        return date instanceof Time time ? time.toLocalTime() : date.toInstant();
    }

    private Object read(Object value) {
        if (!(value instanceof String text)) {
            return value instanceof Timestamp ? value : modern(value);
        }
        try {
            Temporal read = stated == null ? null : stated.read(text.strip());
            read = read == null ? IsoDates.parse(text) : read;
            return read == null ? byShape(text) : read;
        } catch (DateTimeException e) {
            throw new UnfitValueException(
                    "is not a date or time that exists" + (stated == null ? "" : " as " + spelling.pattern()));
        }
    }

    private Temporal byShape(String text) {
        DateText date = DateText.parse(text, spelling.locale());
        TimeText time = date == null || date.time().isEmpty() ? null : TimeText.parse(date.time());
        if (date == null || (time == null && !date.time().isEmpty())) {
            throw new UnfitValueException(
                    stated == null
                            ? "is not a date. Correct it, or set the option dateFormat"
                            : "does not match the dateFormat " + spelling.pattern());
        }
        return time == null ? spelling.date(date) : time.on(spelling.date(date));
    }
}
