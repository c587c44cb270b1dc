package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.runtime.Duty;
import java.time.Duration;

/**
 * Ships from a worker.
 *
 * @param waits whether a pass lasts until all is shipped, as it must in a process that ends after one
 */
public record ShippingDuty(QueueShipping shipping, @Override Duration interval, boolean waits) implements Duty {

    @Override
    public int runOnce() {
        if (waits && shipping.hasSubscribers()) {
            return shipping.shipDue().shipments();
        }
        shipping.shipDueInBackground();
        return 0;
    }
}
