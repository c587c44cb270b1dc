package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.SqlLiterals;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Locale;

/** Spells values as PostgreSQL's input functions read them, and as its text COPY does. */
final class PostgresText {
    private PostgresText() {}

    static String of(Object value) {
        if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        } else if (value instanceof LocalDate date) {
            return inEra(date, "");
        } else if (value instanceof LocalDateTime time) {
            return inEra(time.toLocalDate(), " " + SqlLiterals.of(time.toLocalTime()));
        } else if (value instanceof Instant instant) {
            OffsetDateTime time = instant.atOffset(ZoneOffset.UTC);
            return inEra(time.toLocalDate(), " " + SqlLiterals.of(time.toLocalTime()) + "+00");
        }
        return SqlLiterals.of(value);
    }

    private static String inEra(LocalDate date, String time) {
        if (date.getYear() >= 1 && date.getYear() <= 9999) {
            return date + time;
        }
        int year = date.get(ChronoField.YEAR_OF_ERA);
        String day = String.format(Locale.ROOT, "%04d-%02d-%02d", year, date.getMonthValue(), date.getDayOfMonth());
        return day + time + (date.getYear() < 1 ? " BC" : "");
    }

    /** As a value stands in the literal of an array, a range or a composite. */
    static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
