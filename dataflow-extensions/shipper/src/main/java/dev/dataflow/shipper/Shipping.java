package dev.dataflow.shipper;

import java.util.List;
import java.util.stream.Stream;

/**
 * Delivers the shipper's queued changes to the subscribers that are active in this process. Any number of processes may
 * at once.
 */
public interface Shipping {

    /** Ships each queue that is full enough or old enough, within its rate and its back-off. */
    Report shipDue();

    /** Ships every queue now. One that another process is shipping is waited for. */
    Report shipAll();

    /** Makes every failed change due again, whoever its subscriber is, and returns how many there were. */
    long revive();

    /** Clears the {@link ShipperStatus.Queue#losses losses} of every queue, once their models have been reindexed. */
    void forgetLosses();

    /**
     * What one call did. Changes to an id that were merged count once.
     *
     * @param failed the changes that are now kept as failed
     * @param postponed the changes that a subscriber was too busy for
     * @param errors why shipments broke off, a line for each
     */
    record Report(int shipments, long shipped, long failed, long postponed, List<String> errors) {
        public static final Report NOTHING = new Report(0, 0, 0, 0, List.of());

        public Report {
            errors = List.copyOf(errors);
        }

        public Report plus(Report other) {
            return new Report(
                    shipments + other.shipments,
                    shipped + other.shipped,
                    failed + other.failed,
                    postponed + other.postponed,
                    Stream.concat(errors.stream(), other.errors.stream()).toList());
        }
    }
}
