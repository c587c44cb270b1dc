package dev.dataflow.shipper.internal.queue;

/**
 * Data that Redis has evicted or lost from one of the shipper's queues.
 *
 * @param ids a few of the ids concerned, or empty if they went with it
 */
public record QueueLoss(Kind kind, long count, String ids) {

    enum Kind {
        STATE,
        QUEUED,
        UNDELIVERED,
        WATCHED
    }

    /** A sentence for the operator. */
    public String describe() {
        String what = switch (kind) {
            case STATE -> "the queue's state, and any changes that it held";
            case QUEUED -> "queued changes (%d)".formatted(count);
            case UNDELIVERED -> "failed or postponed changes (%d)".formatted(count);
            case WATCHED -> "the record of ids that a late request may overwrite (%d)".formatted(count);
        };
        return "Redis has lost %s%s.".formatted(what, ids.isEmpty() ? "" : ", among them the ids " + ids);
    }
}
