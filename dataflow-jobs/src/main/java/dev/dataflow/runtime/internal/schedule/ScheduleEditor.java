package dev.dataflow.runtime.internal.schedule;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.dataflow.UsageException;
import dev.dataflow.job.Schedule.Missed;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.TimeArguments;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.internal.store.StoredSchedule;
import dev.dataflow.runtime.internal.store.StoredSchedule.Settings;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Checks a request, and works out the schedule that it makes or leaves. It stores nothing. */
record ScheduleEditor(DataflowTypes types) {

    StoredSchedule create(ScheduleRequest request, @Nullable String declaredName, Instant now) {
        RegisteredType type = types.get(required(request.type(), "type"));
        String frequency = required(request.frequency(), "frequency").strip();
        ZoneId zone = requireNonNullElseGet(request.zone(), ZoneId::systemDefault);
        ScheduleAnchor anchor = request.firstRun() == null
                ? Frequency.parse(frequency).defaultAnchor(now.atZone(zone))
                : ScheduleAnchor.parse(request.firstRun(), zone);
        Settings settings = new Settings(
                requireNonNullElse(request.label(), type.label()),
                type.name(),
                type.canonical(requireNonNullElse(request.options(), "")),
                frequency,
                zone.getId(),
                request.zone() == null,
                requireNonNullElse(request.missed(), Missed.ONCE),
                anchor.encode());
        boolean enabled = requireNonNullElse(request.enabled(), true);
        return new StoredSchedule(
                0, declaredName, settings, enabled, Slots.of(settings).first(), null, 0);
    }

    StoredSchedule change(StoredSchedule old, ScheduleRequest changes, Instant now) {
        Settings was = old.settings();
        // A schedule whose type is gone can still be paused, or given another type.
        boolean retyped = changes.type() != null || changes.options() != null;
        RegisteredType type = retyped ? types.get(requireNonNullElse(changes.type(), was.type())) : null;
        String zone = changes.zone() == null ? was.zoneName() : changes.zone().getId();
        Settings settings = new Settings(
                requireNonNullElse(changes.label(), was.label()),
                type == null ? was.type() : type.name(),
                type == null ? was.options() : type.canonical(requireNonNullElse(changes.options(), was.options())),
                requireNonNullElse(changes.frequency(), was.frequency()).strip(),
                zone,
                was.zoneAssumed() && changes.zone() == null,
                requireNonNullElse(changes.missed(), was.missed()),
                changes.firstRun() == null
                        ? was.firstRun()
                        : ScheduleAnchor.parse(changes.firstRun(), TimeArguments.zone(zone))
                                .encode());
        return new StoredSchedule(
                old.id(),
                old.declaredName(),
                settings,
                requireNonNullElse(changes.enabled(), old.enabled()),
                nextRun(old, settings, now),
                old.lastRun(),
                old.skipped());
    }

    private static Instant nextRun(StoredSchedule old, Settings settings, Instant now) {
        Settings was = old.settings();
        boolean sameStart = settings.firstRun().equals(was.firstRun());
        if (sameStart
                && settings.frequency().equals(was.frequency())
                && settings.zoneName().equals(was.zoneName())) {
            return old.nextRun();
        }
        Slots slots = Slots.of(settings);
        // A run that is owed stays owed, at the new frequency's slots.
        Instant from = old.nextRun().isBefore(now) ? old.nextRun() : now;
        Instant next = sameStart ? slots.after(from.minusMillis(1)) : slots.first();
        Instant lastRun = old.lastRun();
        return lastRun == null || next.isAfter(lastRun) ? next : slots.after(lastRun);
    }

    private static String required(@Nullable String value, String name) {
        if (value == null) {
            throw new UsageException("A schedule needs a %s. Give one.".formatted(name));
        }
        return value;
    }
}
