package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.shipper.Shipping.Report;
import dev.dataflow.shipper.internal.delivery.LaneState.Setback;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Backlog;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Shelf;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Versioned;
import dev.dataflow.shipper.internal.queue.Lane;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether one subscriber's queue of one model is due, and if so leases and ships it. */
final class LaneDispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(LaneDispatcher.class);
    private static final long POLL_MILLIS = 200;

    private final LaneContext context;
    private final ChangeQueue queue;
    private final Lane lane;
    private Report report = Report.NOTHING;

    LaneDispatcher(LaneContext context) {
        this.context = context;
        this.queue = context.queue();
        this.lane = context.lane();
    }

    /** With {@code all}, size, age, rate and back-off do not count, and a lane that is taken is waited for. */
    Report dispatch(boolean all) throws InterruptedException {
        boolean replaced = false;
        while (true) {
            try {
                if (attempt(all) || !(all || replaced)) {
                    return report;
                }
                Thread.sleep(POLL_MILLIS);
            } catch (LaneLease.LostException e) {
                // This process's last request may just have landed on its successor's newer values.
                LOG.warn("Another shipper has taken over {}, because this one was silent for too long", lane);
                replaced = queue.hasten(lane, Shelf.WATCHED, 1, ChangeQueue.NEVER) > 0;
            }
        }
    }

    /** Returns false if another shipper has the lane. */
    private boolean attempt(boolean all) {
        Versioned seen = queue.state(lane);
        LaneState state = LaneState.of(seen);
        long now = context.now();
        if (state.leaseUntil() > now) {
            return false;
        }
        if (state.leaseUntil() != 0) {
            queue.evict(state.holder());
        }
        Setback setback = state.setback();
        if (all) {
            Stream.of(Shelf.values()).forEach(shelf -> queue.hasten(lane, shelf, 1, ChangeQueue.NEVER - 1));
        } else if (setback != null && setback.retryAt() > now) {
            return true;
        }
        Backlog backlog = queue.backlog(lane);
        boolean shipping = all ? backlog.size() > 0 || isDue(Shelf.UNDELIVERED, now) : isDue(state, backlog, now);
        if (!shipping && state.leaseUntil() == 0 && !isDue(Shelf.WATCHED, now)) {
            return true;
        }
        Optional<LaneLease> taken = LaneLease.take(context, seen, before -> shipping ? before.shippingAt(now) : before);
        taken.ifPresent(lease -> ship(lease, shipping, now, backlog));
        return taken.isPresent();
    }

    private void ship(LaneLease lease, boolean shipping, long now, Backlog backlog) {
        try (lease) {
            Shipment shipment = new Shipment(context, lease, now, shipping ? backlog.last() : 0);
            try {
                shipment.run(shipping);
            } finally {
                report = report.plus(shipment.report()).plus(new Report(shipping ? 1 : 0, 0, 0, 0, List.of()));
            }
        }
    }

    private boolean isDue(LaneState state, Backlog backlog, long now) {
        ShippingRules rules = context.rules();
        if (state.shipmentsInMinuteTo(now).size() >= rules.maxShipmentsPerMinute()) {
            return false;
        }
        boolean unfinished = state.leaseUntil() != 0
                || (state.setback() != null && state.setback().attempts() > 0);
        boolean oldEnough = now - backlog.oldest() >= rules.maxWait().toMillis();
        return backlog.size() >= rules.maxSize()
                || (backlog.size() > 0 && (oldEnough || unfinished))
                || isDue(Shelf.UNDELIVERED, now);
    }

    private boolean isDue(Shelf shelf, long now) {
        return queue.countNotes(lane, shelf, 0, now) > 0;
    }
}
