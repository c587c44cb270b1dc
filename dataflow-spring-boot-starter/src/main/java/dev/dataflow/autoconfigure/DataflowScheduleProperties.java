package dev.dataflow.autoconfigure;

import dev.dataflow.job.Schedule.Missed;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.runtime.ScheduleDeclaration;
import dev.dataflow.runtime.internal.schedule.CatchUpLimits;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Declared schedules, and how late slots are dealt with.
 *
 * @param schedules declared schedules, by a name of your choice that must not change
 */
@ConfigurationProperties("dataflow")
record DataflowScheduleProperties(
        @DefaultValue Map<String, Declared> schedules,
        @DefaultValue MissedSlots missedSlots) {

    /**
     * @param type the dataflow type; by default the schedule's name
     * @param frequency an interval, a cron expression or a phrase
     * @param options the jobs' options, as a JSON object
     * @param enabled the status that the schedule starts with
     */
    record Declared(
            @Nullable String type,
            @Nullable String frequency,
            @Nullable String label,
            @Nullable String options,
            @Nullable String firstRun,
            @Nullable ZoneId zone,
            @Nullable Missed missed,
            @Nullable Boolean enabled) {}

    /**
     * @param grace how late a slot may be noticed before the policy skip counts it as missed
     * @param maxCatchUp how many of the latest missed slots the policy all runs
     */
    record MissedSlots(
            @DefaultValue("15m") Duration grace,
            @DefaultValue("100") int maxCatchUp) {}

    CatchUpLimits catchUp() {
        return new CatchUpLimits(missedSlots.grace, missedSlots.maxCatchUp);
    }

    List<ScheduleDeclaration> declarations() {
        return schedules.entrySet().stream()
                .map(entry -> declaration(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static ScheduleDeclaration declaration(String name, Declared declared) {
        ScheduleRequest request = new ScheduleRequest(
                Objects.requireNonNullElse(declared.type, name),
                declared.frequency,
                declared.label,
                declared.options,
                declared.firstRun,
                declared.zone,
                declared.missed,
                declared.enabled);
        return new ScheduleDeclaration("dataflow.schedules." + name, request, ScheduleDeclaration.Start.AT_FIRST_SLOT);
    }
}
