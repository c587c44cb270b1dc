package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.shipper.internal.queue.ChangeQueue.Queued;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a queue's changes a page at a time, up to a number that was seen committed. Each page is read while the one
 * before is delivered.
 *
 * <p>A change that commits late may be passed over, and waits for the next shipment. That keeps an id's order: its next
 * change is pushed after that commit, and so gets a higher number than any that was seen before.
 */
final class QueuedPages {
    private final LaneContext context;
    private final long upTo;
    private long after;
    private @Nullable BackgroundQueueWork<ChangePage> ahead;

    QueuedPages(LaneContext context, long after, long upTo) {
        this.context = context;
        this.after = after;
        this.upTo = upTo;
    }

    /** An empty page after the last. */
    ChangePage next() {
        ChangePage page = ahead == null ? read(after, ChangePage.EMPTY) : ahead.await();
        long last = page.queued().isEmpty() ? upTo : page.span().last();
        after = last;
        ahead = last < upTo ? new BackgroundQueueWork<>(() -> read(last, page)) : null;
        return page;
    }

    /** The page after the one that {@link #next} has given, if there may be one. */
    @Nullable
    BackgroundQueueWork<ChangePage> ahead() {
        return ahead;
    }

    private ChangePage read(long from, ChangePage before) {
        List<Queued> found = from < upTo ? context.queue().changes(context.lane(), from, ChangePage.LIMIT) : List.of();
        int size = found.size();
        while (size > 0 && found.get(size - 1).number() > upTo) {
            size--;
        }
        if (size == 0) {
            return ChangePage.EMPTY;
        }
        List<Queued> queued = found.subList(0, size);
        Map<String, MergedChange> entries = new LinkedHashMap<>(2 * size);
        queued.forEach(change -> {
            MergedChange entry = MergedChange.of(change);
            entries.merge(entry.id(), entry, MergedChange::then);
        });
        return new ChangePage(
                entries, queued, Collections.disjoint(before.entries().keySet(), entries.keySet()));
    }
}
