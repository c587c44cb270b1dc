package dev.dataflow.shipper.internal.delivery;

import static java.util.stream.Collectors.toMap;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Records which changes are on their way to a subscriber, for the shipper that takes over after a crash. Queued changes
 * stay in the queue until they are answered, so their place is enough to find their ids again.
 *
 * @param spans pages of the queue
 * @param ids changes that came from a shelf, each with its number
 */
record InFlightChanges(List<Span> spans, Map<String, Long> ids) {
    static final InFlightChanges NOTHING = new InFlightChanges(List.of(), Map.of());

    /** The numbers of a page's first and last change, and how many it has. */
    record Span(long first, long last, int size) {}

    static InFlightChanges of(ChangePage... queued) {
        return new InFlightChanges(Stream.of(queued).map(ChangePage::span).toList(), Map.of());
    }

    static InFlightChanges of(Collection<MergedChange> shelved) {
        return new InFlightChanges(List.of(), numbersOf(shelved));
    }

    boolean isEmpty() {
        return spans.isEmpty() && ids.isEmpty();
    }

    /** Gives the ids a page at a time, each with the number of the change that was sent. */
    void forEachPage(LaneContext context, Consumer<Map<String, Long>> action) {
        if (!ids.isEmpty()) {
            action.accept(ids);
        }
        for (Span span : spans) {
            QueuedPages queued = new QueuedPages(context, span.first - 1, span.last);
            for (ChangePage page = queued.next(); !page.entries().isEmpty(); page = queued.next()) {
                action.accept(
                        page.span().equals(span) ? numbersOf(page.entries().values()) : possiblySent(page));
            }
        }
    }

    private static Map<String, Long> numbersOf(Collection<MergedChange> entries) {
        return entries.stream().collect(toMap(MergedChange::id, MergedChange::number));
    }

    /** Once a change has committed late into a span, nobody can tell how many of an id's changes were sent. */
    private static Map<String, Long> possiblySent(ChangePage page) {
        return page.queued().stream()
                .map(MergedChange::of)
                .collect(toMap(
                        MergedChange::id, MergedChange::number, (earlier, later) -> UncertainDelivery.ANY_CHANGE));
    }
}
