package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.shipper.FieldMapping;
import dev.dataflow.shipper.Subscriber;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.Lane;
import java.time.InstantSource;
import java.util.List;

/** A lane, and all that is needed to ship it. */
record LaneRoute(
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
