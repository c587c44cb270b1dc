package dev.dataflow.runtime.internal.schedule;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.scheduling.support.CronExpression;

/**
 * A schedule's frequency given as a cron expression. Spring's class is asked about local times only, because given a
 * zone it drops a time that a clock change skips.
 *
 * @param anyOf a time is a slot if one of these matches it
 * @param repeats whether it fires in both passes of an hour that the clocks repeat
 */
record CronFrequency(List<CronExpression> anyOf, boolean repeats) implements Frequency {
    /** No clock change has moved the clocks by more. */
    private static final Duration LONGEST_SHIFT = Duration.ofDays(1);

    static Optional<Frequency> parse(String words) {
        String upper = words.toUpperCase(Locale.ROOT);
        if (upper.startsWith("@")) {
            if (!CronExpression.isValidExpression(words)) {
                throw new IllegalArgumentException("the macros are @hourly, @daily, @weekly, @monthly and @yearly");
            }
            return Optional.of(new CronFrequency(List.of(CronExpression.parse(words)), words.equals("@hourly")));
        }
        List<String> fields = List.of(upper.split(" "));
        if (fields.size() < 5 || fields.size() > 6 || !fields.get(0).matches("[*\\d].*")) {
            return Optional.empty();
        }
        return Optional.of(fields.size() == 6 ? of(upper) : ofCrontab(fields));
    }

    /** Six fields, as Spring reads them. */
    static CronFrequency of(String... expressions) {
        String[] fields = expressions[0].split(" ", -1);
        List<CronExpression> parsed =
                Stream.of(expressions).map(CronExpression::parse).toList();
        return new CronFrequency(parsed, fields[1].startsWith("*") || coversEveryHour(fields[2]));
    }

    /** Five fields mean what they do in a crontab, where a day need only match one of two restricted day fields. */
    private static CronFrequency ofCrontab(List<String> fields) {
        String day = fields.get(2);
        String weekday = fields.get(4);
        if (day.matches("[*?].*") || weekday.matches("[*?].*")) {
            // A crontab's week starts on Sunday, and Spring's on Monday.
            return of(onDays(fields, day, weekday.replace("*/", "0-6/")));
        }
        return of(onDays(fields, day, "*"), onDays(fields, "*", weekday));
    }

    private static String onDays(List<String> crontab, String day, String weekday) {
        return String.join(" ", "0", crontab.get(0), crontab.get(1), day, crontab.get(3), weekday);
    }

    private static boolean coversEveryHour(String hours) {
        CronExpression expression = CronExpression.parse("0 0 " + hours + " * * *");
        return Stream.iterate(LocalDateTime.of(2000, 1, 1, 0, 0), hour -> hour.plusHours(1))
                .limit(24)
                .allMatch(hour -> hour.equals(expression.next(hour.minusSeconds(1))));
    }

    @Override
    public Instant after(Instant time, ScheduleAnchor anchor) {
        Instant from = time.isBefore(anchor.instant()) ? anchor.instant().minusSeconds(1) : time;
        Instant first = firstPassAfter(from, anchor.zone());
        return repeats
                ? secondPassAfter(from, anchor.zone()).filter(first::isAfter).orElse(first)
                : first;
    }

    private Instant firstPassAfter(Instant time, ZoneId zone) {
        // Just after the clocks go forward, skipped times are still to come, so look from the old clock's reading too.
        LocalDateTime now = LocalDateTime.ofInstant(time, zone);
        LocalDateTime local = changeAround(time, zone)
                .filter(change -> change.isGap() && !change.getInstant().isAfter(time))
                .map(change -> LocalDateTime.ofInstant(time, change.getOffsetBefore()))
                .orElse(now);
        Instant earliest = Instant.MAX;
        while (true) {
            local = next(local);
            Instant slot = local.atZone(zone).toInstant();
            if (slot.isAfter(time)) {
                earliest = slot.isBefore(earliest) ? slot : earliest;
                // A skipped time is moved on, perhaps past a real one that follows it.
                if (!zone.getRules().getValidOffsets(local).isEmpty()) {
                    return earliest;
                }
            }
        }
    }

    private Optional<Instant> secondPassAfter(Instant time, ZoneId zone) {
        // Further off, the first pass of the repeated hour is still ahead, and is the earlier answer.
        return changeAround(time, zone).filter(ZoneOffsetTransition::isOverlap).flatMap(change -> {
            Instant from =
                    time.isBefore(change.getInstant()) ? change.getInstant().minusSeconds(1) : time;
            return Optional.of(next(LocalDateTime.ofInstant(from, change.getOffsetAfter())))
                    .filter(local -> local.isBefore(change.getDateTimeBefore()))
                    .map(local -> local.toInstant(change.getOffsetAfter()));
        });
    }

    /** The clock change that is less than its own length away. */
    private static Optional<ZoneOffsetTransition> changeAround(Instant time, ZoneId zone) {
        return Optional.ofNullable(zone.getRules().nextTransition(time.minus(LONGEST_SHIFT)))
                .filter(change -> Duration.between(change.getInstant(), time)
                                .abs()
                                .compareTo(change.getDuration().abs())
                        <= 0);
    }

    private LocalDateTime next(LocalDateTime local) {
        return anyOf.stream()
                .map(expression -> expression.next(local))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElseThrow(() -> new IllegalArgumentException("no day of any year fits it"));
    }
}
