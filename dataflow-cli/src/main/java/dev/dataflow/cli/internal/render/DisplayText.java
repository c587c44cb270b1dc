package dev.dataflow.cli.internal.render;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Formats numbers, times, durations and untrusted text for a terminal. */
public final class DisplayText {
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private DisplayText() {}

    /** Spells out control characters and those that reverse the text. Inside a JSON string, it keeps the meaning. */
    public static String harmless(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\n') {
                safe.append("\\n");
            } else if (Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069)) {
                safe.append("\\u%04x".formatted((int) c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    static String shortened(@Nullable String text, int longest) {
        if (text == null || text.codePointCount(0, text.length()) <= longest) {
            return text == null ? "" : text;
        }
        return text.substring(0, text.offsetByCodePoints(0, longest - 3)) + "...";
    }

    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    public static String count(long value, String noun) {
        return number(value) + " " + noun + (value == 1 ? "" : "s");
    }

    /** In this machine's zone, with the offset. */
    public static String time(@Nullable Instant instant) {
        return time(instant, ZoneId.systemDefault());
    }

    static String time(@Nullable Instant instant, ZoneId zone) {
        if (instant == null) {
            return "";
        }
        ZonedDateTime local = instant.atZone(zone);
        return LOCAL.format(local) + " " + (local.getOffset().equals(ZoneOffset.UTC) ? "UTC" : local.getOffset());
    }

    /** The time, and how far it is from now. */
    public static String timeAndDistance(@Nullable Instant instant, ZoneId zone) {
        if (instant == null) {
            return "";
        }
        Duration ahead = Duration.between(Instant.now(), instant);
        String distance = ahead.isNegative() ? duration(ahead.negated()) + " ago" : "in " + duration(ahead);
        return "%s (%s)".formatted(time(instant, zone), ahead.abs().toSeconds() < 2 ? "now" : distance);
    }

    /** In whole seconds at best. */
    static String roughly(Duration length) {
        return length.toMinutes() > 0 ? duration(length) : length.toSeconds() + "s";
    }

    /** In its two largest units at most. */
    static String duration(Duration length) {
        if (length.toDays() > 0) {
            return length.toDays() + "d " + length.toHoursPart() + "h";
        }
        if (length.toHours() > 0) {
            return length.toHours() + "h " + length.toMinutesPart() + "m";
        }
        if (length.toMinutes() > 0) {
            return length.toMinutes() + "m " + length.toSecondsPart() + "s";
        }
        return length.toSeconds() > 0
                ? length.toSeconds() + "." + length.toMillisPart() / 100 + "s"
                : Math.max(0, length.toMillis()) + "ms";
    }
}
