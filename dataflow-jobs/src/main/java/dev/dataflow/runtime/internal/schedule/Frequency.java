package dev.dataflow.runtime.internal.schedule;

import dev.dataflow.UsageException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Locale;

/** How often a schedule runs. */
public interface Frequency {

    /** The earliest slot after this instant, of those that count from the anchor; never one before the anchor. */
    Instant after(Instant time, ScheduleAnchor anchor);

    /** Where slots count from when no first run is given. */
    default ScheduleAnchor defaultAnchor(ZonedDateTime now) {
        return ScheduleAnchor.at(now);
    }

    static Frequency parse(String text) {
        String words = text.strip().replaceAll("[\\s\\u00a0]+", " ").toLowerCase(Locale.ROOT);
        try {
            Frequency frequency = IntervalFrequency.parse(words)
                    .or(() -> FrequencyPhrase.parse(words))
                    .or(() -> CronFrequency.parse(words))
                    .orElseThrow(
                            () -> new IllegalArgumentException("it is no interval, cron expression or known phrase"));
            // Finds a cron expression that never fires.
            ScheduleAnchor probe =
                    ScheduleAnchor.at(LocalDateTime.of(2000, 1, 1, 0, 0).atZone(ZoneOffset.UTC));
            frequency.after(probe.instant(), probe);
            return frequency;
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new UsageException(
                    ("The frequency '%s' cannot be used: %s. Give one that moves forward, such as '15 minutes',"
                                    + " '0 6 * * MON', '@daily' or 'every weekday at 06:30'.")
                            .formatted(text, e.getMessage()),
                    e);
        }
    }
}
