package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.shipper.Shipping.Report;
import dev.dataflow.shipper.internal.delivery.LaneState.Setback;
import dev.dataflow.shipper.internal.delivery.SubscriberCall.FailedException;
import dev.dataflow.shipper.internal.delivery.SubscriberCall.Objection;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Limit;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Note;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Queued;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Shelf;
import dev.dataflow.value.Values;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers what waits in one leased queue to its subscriber, a page at a time. Nothing leaves the queue before the
 * subscriber has answered.
 */
final class Shipment {
    private static final Logger LOG = LoggerFactory.getLogger(Shipment.class);

    private final LaneContext context;
    private final ChangeQueue queue;
    private final LaneLease lease;
    private final long began;
    private final long last;
    private final Set<Shelf> shelvesInUse = EnumSet.noneOf(Shelf.class);
    private Report report = Report.NOTHING;
    private boolean subscriberBusy;
    /** A page that was delivered whole, and leaves the queue while the next is on its way. */
    private ChangePage delivered = ChangePage.EMPTY;

    /** Takes what was due when it began, and queued changes up to the number {@code last}. */
    Shipment(LaneContext context, LaneLease lease, long began, long last) {
        this.context = context;
        this.queue = context.queue();
        this.lease = lease;
        this.began = began;
        this.last = last;
        for (Shelf shelf : Shelf.values()) {
            if (!queue.notes(context.lane(), shelf, 0, ChangeQueue.NEVER, new Limit(1, 0))
                    .isEmpty()) {
                shelvesInUse.add(shelf);
            }
        }
    }

    Report report() {
        return report;
    }

    /** Repairs what late requests may have overwritten, and then, if asked to, ships what is waiting. */
    void run(boolean shipping) {
        watchInFlight();
        try {
            repair();
            if (shipping) {
                ship();
            }
        } catch (FailedException e) {
            // Put off until the queue is in order, because a pool lends an interrupted thread no connection.
            boolean interrupted = Thread.interrupted() || e.isInterruption();
            try {
                recordFailure(e, interrupted);
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }

    private void watchInFlight() {
        InFlightChanges inFlight = lease.state().inFlight();
        if (!inFlight.isEmpty()) {
            inFlight.forEachPage(context, this::watch);
            commit(LaneState::sendingNothing, List.of(), List.of());
        }
    }

    private void watch(Map<String, Long> sent) {
        long now = context.now();
        DeliveryNotes notes = new DeliveryNotes(context, shelvesInUse, sent.keySet());
        sent.forEach((id, number) -> notes.inDoubt(id, number, now));
        commit(UnaryOperator.identity(), List.of(), notes.toWrite());
    }

    private void repair() throws FailedException {
        while (shelvesInUse.contains(Shelf.WATCHED) && !Thread.currentThread().isInterrupted()) {
            List<UncertainDelivery> due =
                    queue.notes(context.lane(), Shelf.WATCHED, 0, began, ChangePage.LIMIT).stream()
                            .map(UncertainDelivery::read)
                            .toList();
            if (due.isEmpty()) {
                return;
            }
            List<MergedChange> repairs =
                    due.stream().flatMap(watch -> watch.repair().stream()).toList();
            Map<String, Objection> objections = sendShelved(repairs);
            long now = now();
            // A repair that was not taken keeps its watch open, whatever the time.
            List<Note> notes = due.stream()
                    .map(watch -> objections.containsKey(watch.id())
                                    && objections.get(watch.id()).passing()
                            ? watch.renewed(watch.suspect(), now)
                            : watch)
                    .map(watch -> watch.note(now, context.rules().repairWindow()))
                    .toList();
            commit(LaneState::sendingNothing, List.of(), notes);
        }
    }

    private void ship() throws FailedException {
        QueuedPages queued = new QueuedPages(context, 0, last);
        while (!subscriberBusy && !Thread.currentThread().isInterrupted()) {
            ChangePage page = nextPage(queued);
            if (page.entries().isEmpty()) {
                break;
            }
            if (!page.independent()) {
                // Or a crash would bring the older values again after the newer.
                removeDelivered();
            }
            DeliveryNotes notes =
                    new DeliveryNotes(context, shelvesInUse, page.entries().keySet());
            notes.addPostponedTo(page);
            Map<String, Objection> objections =
                    page.queued().isEmpty() ? sendShelved(page.entries().values()) : sendQueued(page, queued.ahead());
            Report outcome = objections.isEmpty() && notes.isBlank()
                    ? new Report(0, page.entries().size(), 0, 0, List.of())
                    : enter(page, notes, objections::get);
            if (notes.toWrite().isEmpty() && lease.state().setback() == null) {
                delivered = page;
            } else {
                commit(state -> state.sendingNothing().with(null), page.queued(), notes.toWrite());
            }
            report = report.plus(outcome);
            subscriberBusy = outcome.postponed() == page.entries().size()
                    && !page.queued().isEmpty();
        }
        removeDelivered();
        if (lease.state().setback() != null) {
            commit(state -> state.with(null), List.of(), List.of());
        }
    }

    private void removeDelivered() {
        if (!delivered.queued().isEmpty()) {
            commit(LaneState::sendingNothing, delivered.queued(), List.of());
            delivered = ChangePage.EMPTY;
        }
    }

    /** Postponed and revived changes first, since they are older than any that are queued. */
    private ChangePage nextPage(QueuedPages queued) {
        Map<String, MergedChange> entries = new LinkedHashMap<>();
        if (shelvesInUse.contains(Shelf.UNDELIVERED)) {
            queue.notes(context.lane(), Shelf.UNDELIVERED, 0, began, ChangePage.LIMIT).stream()
                    .map(body -> UndeliveredChange.read(body).entry())
                    .forEach(entry -> entries.put(entry.id(), entry));
        }
        return entries.isEmpty() ? queued.next() : new ChangePage(entries, List.of(), false);
    }

    /** Records the changes first, so that whoever takes over from this process knows what may still be on its way. */
    private Map<String, Objection> sendShelved(Collection<MergedChange> entries) throws FailedException {
        commit(state -> state.sending(InFlightChanges.of(entries)), List.of(), List.of());
        return SubscriberCall.deliver(context, entries);
    }

    /**
     * As {@link #sendShelved}. Meanwhile the last page leaves the queue and the coming one is recorded, so that the
     * subscriber waits for neither.
     */
    private Map<String, Objection> sendQueued(ChangePage page, @Nullable BackgroundQueueWork<ChangePage> coming)
            throws FailedException {
        if (!lease.state().inFlight().spans().contains(page.span())) {
            commit(state -> state.sending(InFlightChanges.of(page)), List.of(), List.of());
        }
        List<Queued> done = delivered.queued();
        if (done.isEmpty() && coming == null) {
            return SubscriberCall.deliver(context, page.entries().values());
        }
        delivered = ChangePage.EMPTY;
        BackgroundQueueWork<Boolean> meanwhile = new BackgroundQueueWork<>(() -> {
            ChangePage next = coming == null ? ChangePage.EMPTY : coming.await();
            InFlightChanges inFlight = next.independent() ? InFlightChanges.of(page, next) : InFlightChanges.of(page);
            lease.commit(state -> state.sending(inFlight), done, List.of());
            return true;
        });
        try {
            return SubscriberCall.deliver(context, page.entries().values());
        } finally {
            meanwhile.await();
        }
    }

    /** Enters each change's outcome in the notes, and counts them. */
    private Report enter(ChangePage page, DeliveryNotes notes, Function<String, @Nullable Objection> objections) {
        long now = now();
        int failed = 0;
        int postponed = 0;
        for (MergedChange entry : page.entries().values()) {
            Objection objection = objections.apply(entry.id());
            if (objection == null) {
                notes.delivered(entry, now);
                continue;
            }
            notes.notDelivered(entry, objection, now);
            if (objection.passing()) {
                postponed++;
            } else if (failed++ == 0) {
                LOG.warn(
                        "Changes of {} are kept as failed; shipper:status shows them. The id {}: {}",
                        context.lane(),
                        Values.quote(entry.id()),
                        objection.reason());
            }
        }
        return new Report(0, page.entries().size() - failed - postponed, failed, postponed, List.of());
    }

    private void recordFailure(FailedException failure, boolean interrupted) {
        if (failure.leavesDoubt() || interrupted) {
            watchInFlight();
        }
        if (interrupted) {
            return;
        }
        String reason = String.valueOf(failure.getMessage());
        LOG.debug("Shipping {} failed", context.lane(), failure);
        report = report.plus(new Report(0, 0, 0, 0, List.of(context.lane() + ": " + reason)));
        Setback before = lease.state().setback();
        int attempts = before == null ? 1 : before.attempts() + 1;
        long upTo = before == null || before.attempts() == 0 ? last : before.last();
        boolean exhausted = attempts > context.rules().maxRetries();
        if (exhausted) {
            giveUp(upTo, new Objection(reason, false));
        }
        long retryAt = now() + context.rules().waitMillis(exhausted ? 1 : attempts);
        Setback setback = new Setback(exhausted ? 0 : attempts, retryAt, upTo, reason);
        commit(state -> state.sendingNothing().with(setback), List.of(), List.of());
    }

    /** Changes that were pushed after the first attempt stay queued, and get retries of their own. */
    private void giveUp(long upTo, Objection objection) {
        QueuedPages queued = new QueuedPages(context, 0, upTo);
        for (ChangePage page = nextPage(queued); !page.entries().isEmpty(); page = nextPage(queued)) {
            DeliveryNotes notes =
                    new DeliveryNotes(context, shelvesInUse, page.entries().keySet());
            Report outcome = enter(page, notes, id -> objection);
            commit(LaneState::sendingNothing, page.queued(), notes.toWrite());
            report = report.plus(outcome);
        }
    }

    private void commit(UnaryOperator<LaneState> change, List<Queued> removed, List<Note> notes) {
        lease.commit(change, removed, notes);
        notes.forEach(note -> shelvesInUse.add(note.shelf()));
    }

    /** Never before the start, so that what this shipment puts off is not due in it again. */
    private long now() {
        return Math.max(began, context.now());
    }
}
