package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.shipper.FieldMapping;
import dev.dataflow.shipper.Subscriber;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.Lane;
import java.time.InstantSource;
import java.util.List;

/** One subscriber's queue of one model, with the rules, mappings and clock that shipping it needs. */
record LaneContext(
        ChangeQueue queue,
        InstantSource clock,
        Lane lane,
        ShippingRules rules,
        Subscriber subscriber,
        List<FieldMapping> mappings) {

    long now() {
        return clock.millis();
    }
}
