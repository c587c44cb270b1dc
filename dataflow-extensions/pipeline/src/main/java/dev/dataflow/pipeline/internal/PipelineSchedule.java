package dev.dataflow.pipeline.internal;

import dev.dataflow.UsageException;
import dev.dataflow.handler.Setting;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.runtime.ScheduleDeclaration;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a pipeline's schedule from its {@code engine}. */
public final class PipelineSchedule {
    private static final DateTimeFormatter TIME_OF_DAY = DateTimeFormatter.ofPattern("H:mm[:ss]", Locale.ROOT);
    private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);

    private PipelineSchedule() {}

    static Optional<ScheduleDeclaration> of(String pipeline, Setting engine) {
        Optional<String> interval = engine.get("interval").as(PipelineSchedule::frequency);
        Optional<String> cron = engine.get("cron").as(PipelineSchedule::frequency);
        Optional<LocalTime> runAt = engine.get("run_at").as(PipelineSchedule::timeOfDay);
        Optional<ZoneId> zone = engine.get("zone").as(PipelineSchedule::zone);
        Optional<Schedule.Missed> missed = engine.get("missed").choice(Schedule.Missed.class);
        ScheduleDeclaration.Start start = engine.get("disable_run_on_start").flag(false)
                ? ScheduleDeclaration.Start.LATER
                : ScheduleDeclaration.Start.WITH_EACH_WORKER;
        if (cron.isPresent() && (interval.isPresent() || runAt.isPresent())) {
            engine.get("cron").problem("'cron' says both how often and when. Remove it, or 'interval' and 'run_at'.");
        }
        return cron.or(() -> runAt.isPresent() ? Optional.of(onTheCalendar(interval.orElse("24h"))) : interval)
                .map(frequency -> new ScheduleRequest(
                        pipeline,
                        frequency,
                        null,
                        null,
                        runAt.map(time -> FIRST_DAY.atTime(time).toString()).orElse(null),
                        zone.orElse(null),
                        missed.orElse(null),
                        null))
                .map(request -> new ScheduleDeclaration("pipeline/" + pipeline, request, start));
    }

    /** Whole days given in hours would leave the time of day when the clocks change. */
    private static String onTheCalendar(String interval) {
        Matcher hours = Pattern.compile("(\\d{1,6}) ?h(ours?)?").matcher(interval);
        int count = hours.matches() ? Integer.parseInt(hours.group(1)) : 1;
        return count % 24 == 0 ? count / 24 + "d" : interval;
    }

    private static String frequency(String text) {
        ScheduleDeclaration.checkFrequency(text);
        return text;
    }

    private static LocalTime timeOfDay(String text) {
        try {
            return LocalTime.parse(text, TIME_OF_DAY);
        } catch (DateTimeException e) {
            throw new UsageException("'%s' is no time of day. Write it as 03:00 or 17:30.".formatted(text), e);
        }
    }

    public static ZoneId zone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new UsageException("'%s' is no time zone. Give one such as Europe/Zurich.".formatted(text), e);
        }
    }
}
