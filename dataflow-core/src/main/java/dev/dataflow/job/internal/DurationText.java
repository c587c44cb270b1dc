package dev.dataflow.job.internal;

import dev.dataflow.UsageException;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write them. */
public final class DurationText {
    private static final Pattern AMOUNT_AND_UNIT = Pattern.compile("(\\d{1,9}) ?([a-z]+)");

    private DurationText() {}

    /** Reads {@code 500ms}, {@code 30s}, {@code 5m}, {@code 2 hours}, {@code 30d}, {@code 2w} or ISO 8601. */
    public static Duration parse(String text) {
        String plain = text.strip().toLowerCase(Locale.ROOT);
        Matcher parts = AMOUNT_AND_UNIT.matcher(plain);
        if (parts.matches()) {
            return unit(parts.group(2))
                    .orElseThrow(() -> notADuration(text))
                    .multipliedBy(Long.parseLong(parts.group(1)));
        }
        try {
            Duration duration = plain.equals("0") ? Duration.ZERO : Duration.parse(plain);
            if (duration.isNegative()) {
                throw notADuration(text);
            }
            return duration;
        } catch (DateTimeParseException e) {
            throw notADuration(text);
        }
    }

    /** Such as {@code 1m30s}. */
    public static String spell(Duration time) {
        return time.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }

    /** The length of the unit with this name in lower case. */
    public static Optional<Duration> unit(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "ms", "millisecond", "milliseconds" -> Duration.ofMillis(1);
                    case "s", "sec", "secs", "second", "seconds" -> Duration.ofSeconds(1);
                    case "m", "min", "mins", "minute", "minutes" -> Duration.ofMinutes(1);
                    case "h", "hr", "hrs", "hour", "hours" -> Duration.ofHours(1);
                    case "d", "day", "days" -> Duration.ofDays(1);
                    case "w", "week", "weeks" -> Duration.ofDays(7);
                    default -> null;
                });
    }

    private static UsageException notADuration(String text) {
        return new UsageException("'%s' is not a duration. Write it as 500ms, 30s, 5m, 2h or 30d.".formatted(text));
    }
}
