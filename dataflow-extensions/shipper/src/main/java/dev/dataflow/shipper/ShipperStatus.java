package dev.dataflow.shipper;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells how the shipper's queues stand. It is a bean only in an application that has set the shipper up. */
@FunctionalInterface
public interface ShipperStatus {

    /** One for each subscriber and model that has ever had a change, in that order. */
    List<Queue> queues();

    /**
     * One subscriber's queue of one model.
     *
     * @param active whether this process ships to the subscriber
     * @param waiting the changes that are queued, postponed or revived
     * @param oldest when the first of the queued changes was pushed
     * @param failed the ids whose changes are kept as failed
     * @param attempts how many shipments in a row have failed
     * @param retryAt when the next is tried, if the last one failed
     * @param error why the last shipment failed, or a change is postponed
     * @param failures the first few failed changes
     * @param losses what Redis has lost of this queue, a sentence for each, until {@link Shipping#forgetLosses}
     */
    record Queue(
            String model,
            String subscriber,
            boolean active,
            long waiting,
            @Nullable Instant oldest,
            long failed,
            int attempts,
            @Nullable Instant retryAt,
            @Nullable String error,
            List<Failure> failures,
            List<String> losses) {}

    /** A change that is kept as failed. */
    record Failure(String id, String reason) {}
}
