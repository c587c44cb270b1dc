package dev.dataflow.job;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a new schedule, or the changes to an existing one. What is null takes its default, or stays as it is.
 *
 * @param options a JSON object; by default empty
 * @param firstRun ISO 8601, with an offset or as a local time in the zone; by default now
 * @param zone by default the JVM's
 */
public record ScheduleRequest(
        @Nullable String type,
        @Nullable String frequency,
        @Nullable String label,
        @Nullable String options,
        @Nullable String firstRun,
        @Nullable ZoneId zone,
        Schedule.@Nullable Missed missed,
        @Nullable Boolean enabled) {

    public static ScheduleRequest of(String type, String frequency) {
        return new ScheduleRequest(type, frequency, null, null, null, null, null, null);
    }

    /** No change yet, for {@link Schedules#update}. */
    public static ScheduleRequest changes() {
        return new ScheduleRequest(null, null, null, null, null, null, null, null);
    }

    public ScheduleRequest withFrequency(String other) {
        return new ScheduleRequest(type, other, label, options, firstRun, zone, missed, enabled);
    }

    public ScheduleRequest withLabel(String other) {
        return new ScheduleRequest(type, frequency, other, options, firstRun, zone, missed, enabled);
    }

    public ScheduleRequest withOptions(String json) {
        return new ScheduleRequest(type, frequency, label, json, firstRun, zone, missed, enabled);
    }

    public ScheduleRequest withFirstRun(Instant other) {
        return new ScheduleRequest(type, frequency, label, options, other.toString(), zone, missed, enabled);
    }

    public ScheduleRequest withZone(ZoneId other) {
        return new ScheduleRequest(type, frequency, label, options, firstRun, other, missed, enabled);
    }

    public ScheduleRequest withMissed(Schedule.Missed other) {
        return new ScheduleRequest(type, frequency, label, options, firstRun, zone, other, enabled);
    }

    public ScheduleRequest withEnabled(boolean other) {
        return new ScheduleRequest(type, frequency, label, options, firstRun, zone, missed, other);
    }
}
