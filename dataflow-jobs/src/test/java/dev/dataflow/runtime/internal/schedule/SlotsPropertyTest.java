package dev.dataflow.runtime.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.job.Schedule.Missed;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the slots around clock changes and month ends with ones that are listed the slow and obvious way. */
class SlotsPropertyTest {
    private static final List<ZoneId> ZONES = Stream.of(
                    "Europe/Zurich",
                    "Europe/Dublin",
                    "America/New_York",
                    "America/Santiago",
                    "America/Havana",
                    "America/St_Johns",
                    "Australia/Lord_Howe",
                    "Pacific/Chatham",
                    "Antarctica/Troll",
                    "Africa/Casablanca",
                    "Pacific/Apia")
            .map(ZoneId::of)
            .toList();

    static IntStream seeds() {
        return IntStream.range(0, 4);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyDayHasItsSlotOnceAtItsLocalTime(int seed) {
        Random random = new Random(seed);
        for (int round = 0; round < 150; round++) {
            ZoneId zone = ZONES.get(random.nextInt(ZONES.size()));
            ZoneOffsetTransition change = someChange(zone, random);
            LocalDateTime first = change.getDateTimeBefore()
                    .plusMinutes(15L * random.nextInt(-10, 10))
                    .minusDays(random.nextInt(4));
            LocalTime time = first.toLocalTime();
            TreeSet<Instant> expected = new TreeSet<>();
            for (int day = 0; day < 9; day++) {
                expected.add(first.plusDays(day).atZone(zone).toInstant());
            }
            for (String frequency : List.of(
                    "1 day", "%d %d * * *".formatted(time.getMinute(), time.getHour()), "every day at " + time)) {
                check(FrequencyTest.slots(frequency, first.toString(), zone), expected, random);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anHourlyCronFiresWheneverTheWallClockShowsItsMinute(int seed) {
        Random random = new Random(seed);
        for (int round = 0; round < 100; round++) {
            ZoneId zone = ZONES.get(random.nextInt(ZONES.size()));
            ZoneOffsetTransition change = someChange(zone, random);
            int minute = 5 * random.nextInt(12);
            Instant start = change.getInstant().minus(Duration.ofHours(4));
            Instant end = change.getInstant().plus(change.getDuration().abs()).plus(Duration.ofHours(4));
            TreeSet<Instant> expected = new TreeSet<>();
            for (Instant time = start; time.isBefore(end); time = time.plusSeconds(300)) {
                LocalDateTime unchanged = LocalDateTime.ofInstant(time, change.getOffsetBefore());
                boolean skipped = zone.getRules().getValidOffsets(unchanged).isEmpty();
                if (time.atZone(zone).getMinute() == minute || (skipped && unchanged.getMinute() == minute)) {
                    expected.add(time);
                }
            }
            check(FrequencyTest.slots(minute + " * * * *", start.toString(), zone), expected, random);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void shortIntervalsAreElapsedTime(int seed) {
        Random random = new Random(seed);
        for (int round = 0; round < 100; round++) {
            ZoneId zone = ZONES.get(random.nextInt(ZONES.size()));
            Instant first = someChange(zone, random).getInstant().plusSeconds(random.nextInt(-9_000, 3_600));
            int minutes = random.nextInt(1, 300);
            TreeSet<Instant> expected = new TreeSet<>();
            for (int n = 0; n < 30; n++) {
                expected.add(first.plus(Duration.ofMinutes((long) n * minutes)));
            }
            check(FrequencyTest.slots(minutes + " minutes", first.toString(), zone), expected, random);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void monthsKeepTheirDayOrTakeTheLast(int seed) {
        Random random = new Random(seed);
        for (int round = 0; round < 30; round++) {
            ZoneId zone = ZONES.get(random.nextInt(ZONES.size()));
            LocalDateTime first = LocalDate.of(random.nextInt(2012, 2040), 1, random.nextInt(27, 32))
                    .atTime(random.nextInt(5), 30);
            TreeSet<Instant> sameDay = new TreeSet<>();
            TreeSet<Instant> lastDay = new TreeSet<>();
            for (int n = 0; n < 60; n++) {
                YearMonth month = YearMonth.from(first).plusMonths(n);
                LocalDate day = month.atDay(Math.min(first.getDayOfMonth(), month.lengthOfMonth()));
                sameDay.add(day.atTime(first.toLocalTime()).atZone(zone).toInstant());
                lastDay.add(month.atEndOfMonth()
                        .atTime(first.toLocalTime())
                        .atZone(zone)
                        .toInstant());
            }
            check(FrequencyTest.slots("1 month", first.toString(), zone), sameDay, random);
            check(FrequencyTest.slots("last day of month", first.toString(), zone), lastDay, random);
        }
    }

    private static ZoneOffsetTransition someChange(ZoneId zone, Random random) {
        // Samoa skipped a whole day at the end of 2011, and has since given up its changes.
        Instant from = Instant.parse("2011-06-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(2_000)));
        return zone.getRules().nextTransition(from);
    }

    /** The slots are the expected ones, whether they are walked one by one or found by ticks at random moments. */
    private static void check(Slots slots, NavigableSet<Instant> expected, Random random) {
        assertThat(slots.from(slots.first()).limit(expected.size()))
                .as("%s", slots)
                .containsExactlyElementsOf(expected);

        long span = Duration.between(expected.first(), expected.last()).toSeconds();
        List<Instant> run = new ArrayList<>();
        Instant next = slots.first();
        Instant now = next;
        while (now.isBefore(expected.last())) {
            now = now.plusSeconds(random.nextLong(1, span / 4));
            now = now.isAfter(expected.last()) ? expected.last() : now;
            while (!next.isAfter(now)) {
                DueSlot due = DueSlot.of(slots, next, now, Missed.ALL, CatchUpLimits.DEFAULT);
                run.add(due.run());
                next = due.next();
            }
        }
        assertThat(run).as("%s", slots).containsExactlyElementsOf(expected);
    }
}
