package dev.dataflow.rabbit.internal;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.Envelope;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gathers the messages of one channel's consumers, for the one thread that takes them. */
final class DeliveryBuffer extends DefaultConsumer {
    private static final long FIRST_TAG = 1_000_000_000_000L;

    private final BlockingQueue<Delivery> arrived = new LinkedBlockingQueue<>();
    private final List<String> consumers = new ArrayList<>();
    private long started;
    private volatile boolean cancelled;

    DeliveryBuffer(Channel channel) {
        super(channel);
    }

    void start(Collection<String> queues) throws IOException {
        // A message may still be on its way when its consumer is cancelled.
        getChannel().setDefaultConsumer(this);
        for (String queue : queues) {
            // A quorum queue takes back the messages of a channel's consumers in the order of their tags.
            String tag = "dataflow-" + (FIRST_TAG + started++);
            consumers.add(getChannel().basicConsume(queue, /* autoAck= */ false, tag, this));
        }
    }

    /** What has been delivered stays with the channel until it is acknowledged. */
    void stop() throws IOException {
        for (String consumer : consumers) {
            getChannel().basicCancel(consumer);
        }
        consumers.clear();
    }

    boolean isStarted() {
        return !consumers.isEmpty();
    }

    boolean isEmpty() {
        return arrived.isEmpty();
    }

    @Nullable
    Delivery poll(Duration longest) throws IOException, InterruptedException {
        if (!getChannel().isOpen()) {
            throw new IOException(getChannel().getCloseReason());
        }
        if (cancelled) {
            throw new IOException("The queue was deleted or has become unavailable");
        }
        return arrived.poll(longest.toNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public void handleDelivery(String consumer, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
        arrived.add(new Delivery(envelope, properties, body));
    }

    @Override
    public void handleCancel(String consumer) {
        cancelled = true;
    }
}
