package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.runtime.Duty;
import dev.dataflow.shipper.Shipping;
import java.time.Duration;

/**
 * The background duty by which a worker delivers the shipper's due changes.
 *
 * @param waits whether a pass lasts until all is shipped, as it must in a process that ends after one
 */
public record ShippingDuty(Shipping shipping, @Override Duration interval, boolean waits) implements Duty {

    @Override
    public int runOnce() {
        if (shipping instanceof QueueShipping builtIn && !(waits && builtIn.hasSubscribers())) {
            builtIn.shipDueInBackground();
            return 0;
        }
        return shipping.shipDue().shipments();
    }
}
