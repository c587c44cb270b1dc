package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.shipper.internal.queue.ChangeQueue.Note;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Shelf;
import dev.dataflow.value.JsonText;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An id that the shipper sent in a request whose fate is unknown, because its sender died, stalled or got no answer. The request may
 * still arrive, on top of newer values. So those are kept here, and delivered again at growing intervals.
 *
 * @param suspect the number of the change that was in the request, or {@link #ANY_CHANGE} if there may be several
 * @param delivered all that has been delivered for the id since, merged
 */
record UncertainDelivery(
        String id, long suspect, long since, @Nullable MergedChange delivered) {
    static final long ANY_CHANGE = -1;
    private static final long FIRST_REPEAT_MILLIS = 2_000;

    static UncertainDelivery read(String body) {
        return JsonText.MAPPER.readValue(body, UncertainDelivery.class);
    }

    /** The watch that follows another request of unknown fate. */
    UncertainDelivery renewed(long number, long now) {
        return new UncertainDelivery(id, number == suspect ? suspect : ANY_CHANGE, now, delivered);
    }

    UncertainDelivery after(MergedChange entry) {
        return new UncertainDelivery(id, suspect, since, delivered == null ? entry : delivered.then(entry));
    }

    /** What to deliver again; nothing as long as the late request would only repeat the newest values. */
    Optional<MergedChange> repair() {
        return Optional.ofNullable(delivered).filter(entry -> entry.number() != suspect);
    }

    /** This watch with the time of its next repeat, or its removal if its window has passed. */
    Note note(long now, Duration window) {
        long end = since + window.toMillis();
        if (now >= end) {
            return new Note(Shelf.WATCHED, id, 0, null);
        }
        long due = repair().isPresent() ? Math.min(end, now + Math.max(FIRST_REPEAT_MILLIS, now - since)) : end;
        return new Note(Shelf.WATCHED, id, due, JsonText.write(this));
    }
}
