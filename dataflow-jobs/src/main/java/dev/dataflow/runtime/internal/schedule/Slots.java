package dev.dataflow.runtime.internal.schedule;

import dev.dataflow.runtime.internal.store.StoredSchedule.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The endless series of times at which a schedule runs, which are called its slots. */
record Slots(Frequency frequency, ScheduleAnchor anchor) {

    static Slots of(Settings settings) {
        return new Slots(
                Frequency.parse(settings.frequency()), ScheduleAnchor.parse(settings.firstRun(), settings.zone()));
    }

    Instant first() {
        return after(anchor.instant().minusSeconds(1));
    }

    Instant after(Instant time) {
        return frequency.after(time, anchor);
    }

    /** This slot and those after it. */
    Stream<Instant> from(Instant slot) {
        return Stream.iterate(slot, this::after);
    }

    List<Instant> upcoming(Instant next) {
        return from(next).limit(5).toList();
    }

    /** The last slot that is not after the limit, given one such slot. Years of missed slots cost no more than hours. */
    Instant lastUntil(Instant limit, Instant knownSlot) {
        Instant found = knownSlot;
        // No slot lies after this and within the limit.
        Instant ceiling = limit;
        while (!after(found).isAfter(limit)) {
            Instant middle = found.plusSeconds(Duration.between(found, ceiling).toSeconds() / 2);
            Instant slot = after(middle);
            if (slot.isAfter(limit)) {
                ceiling = middle;
            } else {
                found = slot;
            }
        }
        return found;
    }
}
