package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.shipper.internal.delivery.InFlightChanges.Span;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Limit;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Queued;
import java.util.List;
import java.util.Map;

/**
 * The changes of one delivery to a subscriber, merged by id, and the queued ones that they stand for: none if they come
 * from a shelf.
 *
 * @param independent whether it is known to share no id with the page before it
 */
record ChangePage(Map<String, MergedChange> entries, List<Queued> queued, boolean independent) {
    static final Limit LIMIT = new Limit(5_000, 4 << 20);
    static final ChangePage EMPTY = new ChangePage(Map.of(), List.of(), false);

    Span span() {
        return new Span(queued.get(0).number(), queued.get(queued.size() - 1).number(), queued.size());
    }
}
