package dev.dataflow.jdbc.internal;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;

/** Spells values as SQL does: a space between date and time, seconds always, and instants in UTC without saying so. */
public final class SqlLiterals {
    private SqlLiterals() {}

    public static String of(Object value) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof Instant instant) {
            return of(LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC));
        } else if (value instanceof LocalDateTime time) {
            return time.toLocalDate() + " " + of(time.toLocalTime());
        } else if (value instanceof LocalTime time) {
            return time.getSecond() == 0 && time.getNano() == 0 ? time + ":00" : time.toString();
        } else if (value instanceof OffsetTime time) {
            return of(time.toLocalTime()) + time.getOffset().getId().replace("Z", "+00:00");
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }
}
