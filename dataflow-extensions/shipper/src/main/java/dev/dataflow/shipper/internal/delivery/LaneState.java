package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.shipper.internal.queue.ChangeQueue.Versioned;
import dev.dataflow.value.JsonText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored lease, rate and retries of one subscriber's queue of one model. Times are milliseconds by the queue's
 * clock.
 *
 * @param holder the shipper that has the lane, or had it last
 * @param leaseUntil 0 unless a shipper has the lane
 * @param shipments when the shipments of the last minute began
 * @param setback null unless the last shipment failed
 */
record LaneState(
        String holder,
        long leaseUntil,
        List<Long> shipments,
        InFlightChanges inFlight,
        @Nullable Setback setback) {
    private static final long MINUTE = 60_000;

    /**
     * Failed shipments in a row.
     *
     * @param attempts 0 once the changes have been given up
     * @param last the number of the last change that was waiting at the first attempt
     */
    record Setback(int attempts, long retryAt, long last, String reason) {}

    static LaneState of(Versioned stored) {
        return stored.text() == null
                ? new LaneState("", 0, List.of(), InFlightChanges.NOTHING, null)
                : JsonText.MAPPER.readValue(stored.text(), LaneState.class);
    }

    List<Long> shipmentsInMinuteTo(long now) {
        return shipments.stream().filter(began -> began > now - MINUTE).toList();
    }

    LaneState leasedTo(String shipper, long until) {
        return new LaneState(shipper, until, shipments, inFlight, setback);
    }

    LaneState shippingAt(long now) {
        List<Long> recent = new ArrayList<>(shipmentsInMinuteTo(now));
        recent.add(now);
        return new LaneState(holder, leaseUntil, recent, inFlight, setback);
    }

    LaneState sending(InFlightChanges changes) {
        return new LaneState(holder, leaseUntil, shipments, changes, setback);
    }

    LaneState sendingNothing() {
        return sending(InFlightChanges.NOTHING);
    }

    LaneState with(@Nullable Setback latest) {
        return new LaneState(holder, leaseUntil, shipments, inFlight, latest);
    }
}
