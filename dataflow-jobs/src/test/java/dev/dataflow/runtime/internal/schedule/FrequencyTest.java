package dev.dataflow.runtime.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.UsageException;
import dev.dataflow.job.Schedule.Missed;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FrequencyTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            15 minutes        | UTC | 2030-01-01T00:00 | 2030-01-01T00:00Z 2030-01-01T00:15Z 2030-01-01T00:30Z
            90s               | UTC | 2030-01-01T00:00 | 2030-01-01T00:00Z 2030-01-01T00:01:30Z
            PT1H              | UTC | 2030-01-01T00:10 | 2030-01-01T00:10Z 2030-01-01T01:10Z
            1h30m             | UTC | 2030-01-01T00:00 | 2030-01-01T00:00Z 2030-01-01T01:30Z
            Every  3 Days     | UTC | 2030-01-01T05:00 | 2030-01-01T05:00Z 2030-01-04T05:00Z
            +1 day            | UTC | 2030-01-01T05:00 | 2030-01-01T05:00Z 2030-01-02T05:00Z
            2 weeks           | UTC | 2030-01-01       | 2030-01-01T00:00Z 2030-01-15T00:00Z
            1 month           | UTC | 2030-01-31T06:00 | 2030-01-31T06:00Z 2030-02-28T06:00Z 2030-03-31T06:00Z 2030-04-30T06:00Z
            P1Y               | UTC | 2028-02-29T06:00 | 2028-02-29T06:00Z 2029-02-28T06:00Z 2030-02-28T06:00Z 2031-02-28T06:00Z 2032-02-29T06:00Z
            1 day             | Europe/Zurich | 2030-03-30T02:30 | 2030-03-30T02:30+01:00 2030-03-31T03:30+02:00 2030-04-01T02:30+02:00
            1 day             | Europe/Zurich | 2030-03-31T02:30 | 2030-03-31T03:30+02:00 2030-04-01T02:30+02:00
            1 day             | Europe/Zurich | 2030-10-26T02:30 | 2030-10-26T02:30+02:00 2030-10-27T02:30+02:00 2030-10-28T02:30+01:00
            24 hours          | Europe/Zurich | 2030-03-30T06:00 | 2030-03-30T06:00+01:00 2030-03-31T07:00+02:00
            0 30 2 * * *      | Europe/Zurich | 2022-03-26T00:00 | 2022-03-26T02:30+01:00 2022-03-27T03:30+02:00 2022-03-28T02:30+02:00
            0 30 1 * * *      | America/New_York | 2025-11-02T00:00 | 2025-11-02T01:30-04:00 2025-11-03T01:30-05:00
            30 * * * *        | America/New_York | 2025-11-02T01:00 | 2025-11-02T01:30-04:00 2025-11-02T01:30-05:00 2025-11-02T02:30-05:00
            @hourly           | America/New_York | 2025-11-02T01:00 | 2025-11-02T01:00-04:00 2025-11-02T01:00-05:00 2025-11-02T02:00-05:00
            0 0 6 L * *       | UTC | 2025-08-31T06:00 | 2025-08-31T06:00Z 2025-09-30T06:00Z
            0 0 6 L * *       | UTC | 2028-01-31T06:00 | 2028-01-31T06:00Z 2028-02-29T06:00Z 2028-03-31T06:00Z
            0 0 29 2 *        | UTC | 2029-01-01       | 2032-02-29T00:00Z 2036-02-29T00:00Z
            0 6 1 * mon       | UTC | 2030-01-29       | 2030-02-01T06:00Z 2030-02-04T06:00Z 2030-02-11T06:00Z
            0 6 * * */2       | UTC | 2030-01-06       | 2030-01-06T06:00Z 2030-01-08T06:00Z 2030-01-10T06:00Z 2030-01-12T06:00Z 2030-01-13T06:00Z
            @daily            | UTC | 2030-01-01T00:01 | 2030-01-02T00:00Z 2030-01-03T00:00Z
            first sunday      | UTC | 2030-01-01T07:00 | 2030-01-06T07:00Z 2030-02-03T07:00Z
            last day of month | UTC | 2030-01-31T23:00 | 2030-01-31T23:00Z 2030-02-28T23:00Z
            last friday of the month at 5pm | UTC | 2030-01-01 | 2030-01-25T17:00Z 2030-02-22T17:00Z
            last weekday of month   | UTC | 2030-03-01 | 2030-03-29T00:00Z 2030-04-30T00:00Z
            first weekday of month  | UTC | 2030-05-02 | 2030-06-03T00:00Z 2030-07-01T00:00Z
            every weekday at 06:30  | UTC | 2030-01-04 | 2030-01-04T06:30Z 2030-01-07T06:30Z
            every day at 12am       | UTC | 2030-01-04 | 2030-01-04T00:00Z 2030-01-05T00:00Z
            mondays and thu at 9:15 | UTC | 2030-01-04 | 2030-01-07T09:15Z 2030-01-10T09:15Z
            """)
    void givesTheseSlots(String frequency, String zone, String firstRun, String expected) {
        Slots slots = slots(frequency, firstRun, ZoneId.of(zone));
        List<String> times = List.of(expected.split(" "));

        assertThat(slots.from(slots.first()).limit(times.size()))
                .map(slot -> slot.atZone(ZoneId.of(zone)).toOffsetDateTime().toString())
                .isEqualTo(times);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "now",
                "-1 day",
                "0 minutes",
                "last month",
                "yesterday",
                "2 days ago",
                "1 day -25 hours",
                "PT0S",
                "-PT1H",
                "PT0.5S",
                "0 0 30 2 *",
                "0 0 0 31 4 *",
                "30 February",
                "61 * * * *",
                "@reboot",
                "every day at 25:00",
                "every second day",
                "99999999999 days",
                "500 years",
                "15"
            })
    void refusesWhatDoesNotMoveForward(String frequency) {
        assertThatThrownBy(() -> Frequency.parse(frequency))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("'" + frequency + "'")
                .hasMessageContaining("such as");
    }

    @Test
    void aPhraseWithNoTimeAndNoFirstRunIsAtMidnight() {
        Frequency frequency = Frequency.parse("first sunday");
        ScheduleAnchor anchor = frequency.defaultAnchor(ZonedDateTime.parse("2030-01-02T14:37:11Z"));

        assertThat(new Slots(frequency, anchor).first()).isEqualTo("2030-01-06T00:00:00Z");
    }

    @ParameterizedTest
    @CsvSource({"ONCE,13:20,13,3,14", "SKIP,13:20,,4,14", "SKIP,13:05,13,3,14", "ALL,13:20,11,1,12", "ALL,11:20,10,0,11"
    })
    void missedSlotsFollowThePolicyAndKeepThePhase(
            Missed missed, String tick, Integer runHour, int skipped, int nextHour) {
        Slots slots = slots("1 hour", "2030-01-01T10:00", ZoneOffset.UTC);
        Instant midnight = Instant.parse("2030-01-01T00:00:00Z");
        Instant now = Instant.parse("2030-01-01T" + tick + ":00Z");

        DueSlot due = DueSlot.of(slots, slots.first(), now, missed, new CatchUpLimits(Duration.ofMinutes(15), 3));

        Instant run = runHour == null ? null : midnight.plus(Duration.ofHours(runHour));
        assertThat(due).isEqualTo(new DueSlot(run, skipped, midnight.plus(Duration.ofHours(nextHour))));
    }

    @Test
    void decadesOfMissedSecondsAreOneJob() {
        Slots slots = slots("* * * * * *", "2000-01-01", ZoneId.of("Europe/Zurich"));
        Instant now = Instant.parse("2030-06-01T10:00:00.700Z");

        DueSlot due = DueSlot.of(slots, slots.first(), now, Missed.ONCE, CatchUpLimits.DEFAULT);

        assertThat(due.run()).isEqualTo("2030-06-01T10:00:00Z");
    }

    static Slots slots(String frequency, String firstRun, ZoneId zone) {
        return new Slots(
                Frequency.parse(frequency),
                ScheduleAnchor.parse(ScheduleAnchor.parse(firstRun, zone).encode(), zone));
    }
}
