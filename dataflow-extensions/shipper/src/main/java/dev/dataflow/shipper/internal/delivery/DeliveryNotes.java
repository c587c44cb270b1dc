package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.shipper.internal.delivery.SubscriberCall.Objection;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Note;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Shelf;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Works out which failed, postponed and uncertain changes the queue must remember after a delivery. */
final class DeliveryNotes {
    private final LaneContext context;
    private final Map<String, UndeliveredChange> undelivered = new HashMap<>();
    private final Map<String, UncertainDelivery> watches = new HashMap<>();
    private final List<Note> notes = new ArrayList<>();

    /** Looks the ids up on those shelves that hold anything. */
    DeliveryNotes(LaneContext context, Set<Shelf> inUse, Collection<String> ids) {
        this.context = context;
        lookUp(Shelf.UNDELIVERED, inUse, ids)
                .map(UndeliveredChange::read)
                .forEach(kept -> undelivered.put(kept.entry().id(), kept));
        lookUp(Shelf.WATCHED, inUse, ids).map(UncertainDelivery::read).forEach(watch -> watches.put(watch.id(), watch));
    }

    private Stream<String> lookUp(Shelf shelf, Set<Shelf> inUse, Collection<String> ids) {
        return inUse.contains(shelf) ? context.queue().notesOf(context.lane(), shelf, ids).stream() : Stream.empty();
    }

    List<Note> toWrite() {
        return notes;
    }

    /** A postponed change goes along with the next. A failed one does not, because it would spoil it. */
    void addPostponedTo(ChangePage page) {
        undelivered.forEach((id, kept) -> {
            if (kept.due() != ChangeQueue.NEVER) {
                page.entries()
                        .computeIfPresent(id, (same, entry) -> kept.entry().then(entry));
            }
        });
    }

    /** Whether none of the ids has a note, so that delivering them changes none. */
    boolean isBlank() {
        return undelivered.isEmpty() && watches.isEmpty();
    }

    void delivered(MergedChange entry, long now) {
        UndeliveredChange kept = undelivered.get(entry.id());
        if (kept != null && kept.entry().supersededBy(entry)) {
            notes.add(new Note(Shelf.UNDELIVERED, entry.id(), 0, null));
        } else if (kept != null) {
            notes.add(new UndeliveredChange(kept.entry().then(entry), kept.reason(), kept.postponed(), kept.due())
                    .note());
        }
        UncertainDelivery watch = watches.get(entry.id());
        if (watch != null) {
            notes.add(watch.after(entry).note(now, context.rules().repairWindow()));
        }
    }

    void notDelivered(MergedChange entry, Objection objection, long now) {
        UndeliveredChange kept = undelivered.get(entry.id());
        MergedChange all = kept == null ? entry : kept.entry().then(entry);
        if (objection.passing()) {
            int times = kept == null ? 1 : kept.postponed() + 1;
            long due = now + context.rules().waitMillis(times);
            notes.add(new UndeliveredChange(all, objection.reason(), times, due).note());
        } else {
            notes.add(new UndeliveredChange(all, objection.reason(), 0, ChangeQueue.NEVER).note());
        }
    }

    /** The change with this number was in a request that may yet arrive. */
    void inDoubt(String id, long number, long now) {
        UncertainDelivery watch = watches.get(id);
        UncertainDelivery next =
                watch == null ? new UncertainDelivery(id, number, now, null) : watch.renewed(number, now);
        notes.add(next.note(now, context.rules().repairWindow()));
    }
}
