package dev.dataflow.runtime.internal.schedule;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schedule's frequency given in words, such as {@code first sunday} or {@code every weekday at 06:30}.
 *
 * @param days the three day fields of a cron expression
 * @param time the time of day; null takes the first run's
 */
record FrequencyPhrase(String days, @Nullable LocalTime time) implements Frequency {
    private static final Pattern WHOLE = Pattern.compile(
            "(?:every |each |on )?(?:the )?(.+?)(?: at (\\d{1,2})(?::(\\d\\d))?(?::(\\d\\d))? ?(am|pm)?)?");
    private static final Pattern IN_MONTH = Pattern.compile("(\\w+) (\\w+)(?: of (?:the |each |every |next )?month)?");
    private static final List<String> ORDINALS = List.of("first", "second", "third", "fourth");
    private static final List<String> SHORT_ORDINALS = List.of("1st", "2nd", "3rd", "4th");

    static Optional<Frequency> parse(String words) {
        Matcher whole = WHOLE.matcher(words);
        if (!whole.matches()) {
            return Optional.empty();
        }
        String days = whole.group(1);
        return inWeek(days)
                .or(() -> inMonth(days))
                .map(fields -> new FrequencyPhrase(fields, whole.group(2) == null ? null : time(whole)));
    }

    private static Optional<String> inWeek(String days) {
        return switch (days) {
            case "day", "daily" -> Optional.of("* * *");
            case "weekday", "weekdays" -> Optional.of("* * MON-FRI");
            case "weekend", "weekends" -> Optional.of("* * SAT,SUN");
            default -> {
                List<String> named = new ArrayList<>();
                for (String word : days.split(",? and |, ?", -1)) {
                    Optional<String> weekday = weekday(word);
                    if (weekday.isEmpty()) {
                        yield Optional.empty();
                    }
                    named.add(weekday.get());
                }
                yield Optional.of("* * " + String.join(",", named));
            }
        };
    }

    private static Optional<String> inMonth(String days) {
        Matcher matcher = IN_MONTH.matcher(days);
        if (!matcher.matches()) {
            return Optional.empty();
        }
        boolean last = matcher.group(1).equals("last");
        int nth = 1 + Math.max(ORDINALS.indexOf(matcher.group(1)), SHORT_ORDINALS.indexOf(matcher.group(1)));
        String what = matcher.group(2);
        if (!last && nth == 0) {
            return Optional.empty();
        }
        // Without "of month", "every second day" would be taken for the 2nd of each month.
        boolean ofMonth = matcher.end(2) < days.length();
        if (what.equals("day") && ofMonth) {
            return Optional.of((last ? "L" : String.valueOf(nth)) + " * *");
        }
        if (what.equals("weekday") && (last || nth == 1)) {
            return Optional.of(last ? "LW * *" : "1W * *");
        }
        return weekday(what).map(day -> "* * " + day + (last ? "L" : "#" + nth));
    }

    private static Optional<String> weekday(String word) {
        return Stream.of(DayOfWeek.values())
                .map(DayOfWeek::name)
                .filter(name ->
                        Stream.of(name, name + "S", name.substring(0, 3)).anyMatch(word::equalsIgnoreCase))
                .map(name -> name.substring(0, 3))
                .findFirst();
    }

    private static LocalTime time(Matcher whole) {
        int hour = Integer.parseInt(whole.group(2));
        String half = whole.group(5);
        if (half != null) {
            if (hour < 1 || hour > 12) {
                throw new IllegalArgumentException("there is no %d %s".formatted(hour, half));
            }
            hour = hour % 12 + (half.equals("pm") ? 12 : 0);
        }
        return LocalTime.of(hour, number(whole.group(3)), number(whole.group(4)));
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    @Override
    public Instant after(Instant instant, ScheduleAnchor anchor) {
        LocalTime at = time == null ? anchor.local().toLocalTime() : time;
        return CronFrequency.of(
                        String.format(Locale.ROOT, "%d %d %d %s", at.getSecond(), at.getMinute(), at.getHour(), days))
                .after(instant, anchor);
    }

    @Override
    public ScheduleAnchor defaultAnchor(ZonedDateTime now) {
        // Midnight, rather than whatever time it was when the schedule was added.
        return time == null
                ? ScheduleAnchor.at(now.toLocalDate().plusDays(1).atStartOfDay(), now.getZone())
                : ScheduleAnchor.at(now);
    }
}
