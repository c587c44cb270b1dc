package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.runtime.StoredText;
import dev.dataflow.shipper.ShipperStatus;
import dev.dataflow.shipper.internal.delivery.LaneState.Setback;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Backlog;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Limit;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Shelf;
import dev.dataflow.shipper.internal.queue.Lane;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the backlog, the retries and the failures of each of the shipper's queues. */
public record QueueStatus(ChangeQueue queue, Set<String> active) implements ShipperStatus {
    private static final Limit EXAMPLES = new Limit(10, 1 << 20);
    private static final long NEVER = ChangeQueue.NEVER;

    @Override
    public List<Queue> queues() {
        return queue.lanes().stream()
                .sorted(Comparator.comparing(Lane::subscriber).thenComparing(Lane::model))
                .map(this::statusOf)
                .toList();
    }

    private Queue statusOf(Lane lane) {
        Backlog backlog = queue.backlog(lane);
        Setback setback = LaneState.of(queue.state(lane)).setback();
        String postponedFor = undelivered(lane, 1, NEVER - 1)
                .map(UndeliveredChange::reason)
                .findFirst()
                .orElse(null);
        return new Queue(
                lane.model(),
                lane.subscriber(),
                active.contains(lane.subscriber()),
                backlog.size() + queue.countNotes(lane, Shelf.UNDELIVERED, 0, NEVER - 1),
                backlog.size() == 0 ? null : Instant.ofEpochMilli(backlog.oldest()),
                queue.countNotes(lane, Shelf.UNDELIVERED, NEVER, NEVER),
                setback == null ? 0 : setback.attempts(),
                setback == null || setback.attempts() == 0 ? null : Instant.ofEpochMilli(setback.retryAt()),
                setback == null ? postponedFor : setback.reason(),
                undelivered(lane, NEVER, NEVER)
                        .map(kept -> new Failure(kept.entry().id(), kept.reason()))
                        .toList(),
                queue.losses(lane).stream().map(StoredText::storable).toList());
    }

    private Stream<UndeliveredChange> undelivered(Lane lane, long from, long to) {
        return queue.notes(lane, Shelf.UNDELIVERED, from, to, EXAMPLES).stream().map(UndeliveredChange::read);
    }
}
