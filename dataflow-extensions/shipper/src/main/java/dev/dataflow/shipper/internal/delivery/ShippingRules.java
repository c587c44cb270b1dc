package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.Backoff;
import java.time.Duration;

/**
 * When the shipper delivers one model's changes, and how often it retries.
 *
 * @param backOff the wait before the first retry, which doubles with each
 * @param lease how long a silent shipper keeps a queue
 * @param repairWindow how long after a request of unknown fate its late arrival is still made good
 */
public record ShippingRules(
        int maxSize,
        Duration maxWait,
        int maxShipmentsPerMinute,
        int maxRetries,
        Duration backOff,
        Duration lease,
        Duration repairWindow) {
    private static final int MAX_DOUBLINGS = 6;

    /** How long to wait after this many failures in a row. */
    long waitMillis(int failures) {
        return Backoff.doubling(backOff, MAX_DOUBLINGS).after(failures - 1).toMillis();
    }
}
