package dev.dataflow.shipper.delivery;

import dev.dataflow.shipper.FieldMapping;
import dev.dataflow.shipper.Subscriber;
import dev.dataflow.shipper.queue.ChangeQueue;
import dev.dataflow.shipper.queue.Lane;
import java.time.InstantSource;
import java.util.List;

/** A lane, and all that is needed to ship it. */
record Route(
        ChangeQueue queue,
        InstantSource clock,
        Lane lane,
        Rules rules,
        Subscriber subscriber,
        List<FieldMapping> mappings) {

    long now() {
        return clock.millis();
    }
}
