package dev.dataflow.runtime.internal.schedule;

import dev.dataflow.job.internal.DurationText;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A schedule's frequency given as an interval, such as {@code 15 minutes}.
 *
 * <p>The nth slot is worked out from the first, never from the one before, so none drifts. With
 * days or more in it the distance is on the calendar and the wall clock; otherwise it is elapsed time.
 */
record IntervalFrequency(Period period, Duration duration) implements Frequency {
    private static final Pattern PART = Pattern.compile("\\G(?:,? and |,? )?\\+?(-?\\d+)? ?([a-z]+)");
    private static final Pattern ISO = Pattern.compile("(-?p(?:-?\\d+[ymwd])*)(t[-\\d.hms]+)?");
    private static final Pattern ADVERB = Pattern.compile("^(hour|week|month|quarter|year)ly$");
    private static final long SECONDS_A_DAY = 86_400;
    private static final long LONGEST_DAYS = 36_600;

    static Optional<Frequency> parse(String words) {
        Matcher iso = ISO.matcher(words);
        if (iso.matches() && words.length() > 2) {
            String time = iso.group(2);
            return Optional.of(checked(
                    iso.group(1).equals("p") ? Period.ZERO : Period.parse(iso.group(1)),
                    time == null ? Duration.ZERO : Duration.parse("P" + time.toUpperCase(Locale.ROOT))));
        }
        String plain = words.equals("daily") ? "day" : ADVERB.matcher(words).replaceFirst("$1");
        String parts = plain.replaceFirst("^@?every ", "");
        IntervalFrequency sum = new IntervalFrequency(Period.ZERO, Duration.ZERO);
        int end = 0;
        for (Matcher part = PART.matcher(parts); part.find(); end = part.end()) {
            Optional<IntervalFrequency> unit = unit(part.group(2));
            // Only a unit that stands alone may lack its number: "second day" is no sum.
            if (unit.isEmpty() || (part.group(1) == null && !part.group().equals(parts))) {
                return Optional.empty();
            }
            int count = part.group(1) == null ? 1 : Integer.parseInt(part.group(1));
            sum = new IntervalFrequency(
                    sum.period.plus(unit.get().period.multipliedBy(count)),
                    sum.duration.plus(unit.get().duration.multipliedBy(count)));
        }
        return end > 0 && end == parts.length() ? Optional.of(checked(sum.period, sum.duration)) : Optional.empty();
    }

    private static Optional<IntervalFrequency> unit(String name) {
        return switch (name) {
            case "mo", "month", "months" -> Optional.of(onCalendar(Period.ofMonths(1)));
            case "quarter", "quarters" -> Optional.of(onCalendar(Period.ofMonths(3)));
            case "y", "year", "years" -> Optional.of(onCalendar(Period.ofYears(1)));
            default ->
                DurationText.unit(name)
                        .map(time -> time.toDays() > 0
                                ? onCalendar(Period.ofDays((int) time.toDays()))
                                : new IntervalFrequency(Period.ZERO, time));
        };
    }

    private static IntervalFrequency onCalendar(Period period) {
        return new IntervalFrequency(period, Duration.ZERO);
    }

    private static IntervalFrequency checked(Period period, Duration duration) {
        IntervalFrequency interval = new IntervalFrequency(period, duration);
        if (period.isNegative() || duration.isNegative() || interval.longestSeconds() == 0) {
            throw new IllegalArgumentException("it does not move forward by a second or more");
        }
        if (duration.toNanosPart() != 0) {
            throw new IllegalArgumentException("slots are whole seconds apart");
        }
        if (interval.longestSeconds() > LONGEST_DAYS * SECONDS_A_DAY) {
            throw new IllegalArgumentException("it is longer than 100 years");
        }
        return interval;
    }

    /** No two neighbouring slots are further apart on the wall clock than this. */
    private long longestSeconds() {
        return (period.getYears() * 366L + period.getMonths() * 31L + period.getDays()) * SECONDS_A_DAY
                + duration.toSeconds();
    }

    @Override
    public Instant after(Instant time, ScheduleAnchor anchor) {
        // Starts from a slot that is surely not too late; the one spare is for clock changes.
        long n = Math.max(0, Duration.between(anchor.instant(), time).toSeconds() / longestSeconds() - 1);
        while (!slot(n, anchor).isAfter(time)) {
            n++;
        }
        return slot(n, anchor);
    }

    private Instant slot(long n, ScheduleAnchor anchor) {
        if (period.isZero() || n == 0) {
            return anchor.instant().plus(duration.multipliedBy(n));
        }
        // atZone moves a skipped time on by the gap, and takes the first of a repeated one.
        return anchor.local()
                .plus(period.multipliedBy(Math.toIntExact(n)))
                .plus(duration.multipliedBy(n))
                .atZone(anchor.zone())
                .toInstant();
    }
}
