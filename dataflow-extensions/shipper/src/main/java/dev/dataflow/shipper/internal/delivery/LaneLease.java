package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.shipper.internal.queue.ChangeQueue.Note;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Queued;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Versioned;
import dev.dataflow.value.JsonText;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One process's exclusive right to ship a queue, which a heartbeat renews. Each write names the version before it, so a
 * shipper that was replaced writes nothing.
 */
final class LaneLease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LaneLease.class);

    private final LaneContext context;
    private final String holder = "dataflow-shipper-" + UUID.randomUUID();
    private final ScheduledExecutorService heartbeat =
            Executors.newSingleThreadScheduledExecutor(BackgroundQueueWork.daemons("lease"));
    private long version;
    private LaneState state;
    private boolean released;

    /** Another shipper has the lane. */
    static final class LostException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private LaneLease(LaneContext context, Versioned seen) {
        this.context = context;
        this.version = seen.version();
        this.state = LaneState.of(seen);
    }

    /** Takes a lane that was seen free or expired, unless another shipper has been quicker. */
    static Optional<LaneLease> take(LaneContext context, Versioned seen, UnaryOperator<LaneState> change) {
        LaneLease lease = new LaneLease(context, seen);
        try {
            lease.commit(change, List.of(), List.of());
        } catch (LostException e) {
            return Optional.empty();
        }
        long period = context.rules().lease().toMillis() / 3;
        var unused = lease.heartbeat.scheduleWithFixedDelay(lease::renew, period, period, TimeUnit.MILLISECONDS);
        return Optional.of(lease);
    }

    synchronized LaneState state() {
        return state;
    }

    /** Stores all this at once and extends the lease, or throws {@link LostException}. */
    synchronized void commit(UnaryOperator<LaneState> change, List<Queued> removed, List<Note> notes) {
        long until = released ? 0 : context.now() + context.rules().lease().toMillis();
        LaneState next = change.apply(state).leasedTo(holder, until);
        if (!context.queue().commit(context.lane(), holder, version, JsonText.write(next), removed, notes)) {
            throw new LostException();
        }
        version++;
        state = next;
    }

    private synchronized void renew() {
        try {
            if (!released) {
                commit(UnaryOperator.identity(), List.of(), List.of());
            }
        } catch (RuntimeException e) {
            LOG.debug("The lease on {} was not renewed", context.lane(), e);
        }
    }

    @Override
    public synchronized void close() {
        released = true;
        heartbeat.shutdown();
        // A shipper that is told to stop still hands the lane back, which Redis's client would not do while
        // interrupted.
        boolean interrupted = Thread.interrupted();
        try {
            commit(UnaryOperator.identity(), List.of(), List.of());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
