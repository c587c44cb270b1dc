package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.DataflowException;
import dev.dataflow.runtime.Duty;
import dev.dataflow.shipper.FieldMapping;
import dev.dataflow.shipper.Shipping;
import dev.dataflow.shipper.Subscriber;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.ChangeQueue.Shelf;
import dev.dataflow.shipper.internal.queue.Lane;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ships to each subscriber on a thread of its own, so that a slow one holds up no other. */
public final class QueueShipping implements Shipping, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(QueueShipping.class);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(5);

    private final ChangeQueue queue;
    private final InstantSource clock;
    private final Function<String, ShippingRules> rules;
    private final List<FieldMapping> mappings;
    private final List<SubscriberThread> threads;

    /** Takes the queue's clock, each model's rules, and the subscribers that are active in this process. */
    public QueueShipping(
            ChangeQueue queue,
            InstantSource clock,
            Function<String, ShippingRules> rules,
            List<Subscriber> subscribers,
            List<FieldMapping> mappings) {
        this.queue = queue;
        this.clock = clock;
        this.rules = rules;
        this.mappings = List.copyOf(mappings);
        this.threads = subscribers.stream().map(SubscriberThread::new).toList();
    }

    @Override
    public Report shipDue() {
        return ship(false);
    }

    @Override
    public Report shipAll() {
        return ship(true);
    }

    /** Starts shipping what is due to each subscriber that is idle, and returns at once. */
    public void shipDueInBackground() {
        threads.forEach(SubscriberThread::startIfIdle);
    }

    @Override
    public long revive() {
        return queue.lanes().stream()
                .mapToLong(lane -> queue.hasten(lane, Shelf.UNDELIVERED, ChangeQueue.NEVER, ChangeQueue.NEVER))
                .sum();
    }

    @Override
    public void forgetLosses() {
        queue.lanes().forEach(queue::forgetLosses);
    }

    private Report ship(boolean all) {
        if (threads.isEmpty()) {
            throw new DataflowException(
                    "There is no subscriber to ship to. Set dataflow.shipper.elasticsearch.url, or list a"
                            + " Subscriber bean's name in dataflow.shipper.subscribers.");
        }
        List<Future<Report>> passes =
                threads.stream().map(each -> each.start(all)).toList();
        Report total = Report.NOTHING;
        try {
            for (Future<Report> pass : passes) {
                total = total.plus(pass.get());
            }
        } catch (InterruptedException e) {
            passes.forEach(pass -> pass.cancel(true));
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw new DataflowException(SubscriberCall.describe(Objects.requireNonNullElse(e.getCause(), e)), e);
        }
        return total;
    }

    /** Breaks off the shipments under way; what they have not delivered stays queued. */
    @Override
    public void close() {
        threads.forEach(each -> each.executor.shutdownNow());
        try {
            for (SubscriberThread each : threads) {
                each.executor.awaitTermination(TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private final class SubscriberThread {
        private final Subscriber subscriber;
        private final ExecutorService executor;
        private Future<?> background = CompletableFuture.completedFuture(null);

        SubscriberThread(Subscriber subscriber) {
            this.subscriber = subscriber;
            this.executor = Executors.newSingleThreadExecutor(BackgroundQueueWork.daemons(subscriber.name()));
        }

        Future<Report> start(boolean all) {
            return executor.submit(() -> pass(all));
        }

        synchronized void startIfIdle() {
            if (background.isDone()) {
                background = start(false);
            }
        }

        private Report pass(boolean all) {
            Report total = Report.NOTHING;
            for (Lane lane : lanes()) {
                LaneContext context =
                        new LaneContext(queue, clock, lane, rules.apply(lane.model()), subscriber, mappings);
                try {
                    total = total.plus(new LaneDispatcher(context).dispatch(all));
                } catch (RuntimeException | Error e) {
                    LOG.debug("Shipping {} failed", lane, e);
                    total = total.plus(new Report(0, 0, 0, 0, List.of(lane + ": " + SubscriberCall.describe(e))));
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
                if (Thread.currentThread().isInterrupted()) {
                    total = total.plus(new Report(0, 0, 0, 0, List.of(lane + ": The shipper was stopped.")));
                    break;
                }
            }
            total.errors().forEach(error -> LOG.warn("Could not ship {}", error));
            return total;
        }

        private List<Lane> lanes() {
            try {
                return queue.lanes().stream()
                        .filter(lane -> lane.subscriber().equals(subscriber.name()))
                        .sorted(Comparator.comparing(Lane::model))
                        .toList();
            } catch (RuntimeException e) {
                // In the background nobody else would hear of it.
                LOG.warn("Could not ship to {}: {}", subscriber.name(), SubscriberCall.describe(e));
                throw e;
            }
        }
    }

    /**
     * The background duty by which a worker delivers the shipper's due changes.
     *
     * @param waits whether a pass lasts until all is shipped, as it must in a process that ends after one
     */
    public record ShippingDuty(Shipping shipping, @Override Duration interval, boolean waits) implements Duty {

        @Override
        public int runOnce() {
            if (shipping instanceof QueueShipping builtIn && (!waits || builtIn.threads.isEmpty())) {
                builtIn.shipDueInBackground();
                return 0;
            }
            return shipping.shipDue().shipments();
        }
    }
}
