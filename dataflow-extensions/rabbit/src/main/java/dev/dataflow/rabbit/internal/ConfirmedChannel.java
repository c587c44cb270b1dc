package dev.dataflow.rabbit.internal;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.concurrent.TimeoutException;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/**
 * A RabbitMQ channel that publishes persistent messages, and waits until the broker confirms that queues have them all.
 */
public final class ConfirmedChannel implements AutoCloseable {
    private static final int PERSISTENT = 2;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Channel channel;
    private volatile @Nullable String unrouted;

    public ConfirmedChannel(ConnectionFactory factory) throws IOException {
        channel = ChannelOpener.forPublishing(factory);
        channel.confirmSelect();
        channel.addReturnListener(returned -> unrouted = returned.getRoutingKey());
    }

    Channel channel() {
        return channel;
    }

    /** Tells the place, from 0, of each message that the broker confirms, on the connection's thread. */
    void onConfirm(IntConsumer listener) {
        BitSet answered = new BitSet();
        channel.addConfirmListener(
                (tag, multiple) -> answer(answered, tag, multiple).forEach(listener),
                (tag, multiple) -> answer(answered, tag, multiple));
    }

    /** An answer for several stands only for those that have had none. */
    private static IntStream answer(BitSet answered, long tag, boolean multiple) {
        int[] places = IntStream.range(multiple ? 0 : (int) tag - 1, (int) tag)
                .filter(place -> !answered.get(place))
                .toArray();
        IntStream.of(places).forEach(answered::set);
        return IntStream.of(places);
    }

    public void publish(String exchange, String routingKey, AMQP.BasicProperties.Builder properties, byte[] body)
            throws IOException {
        channel.basicPublish(
                exchange,
                routingKey,
                /* mandatory= */ true,
                properties.deliveryMode(PERSISTENT).build(),
                body);
    }

    /** Returns once everything published so far is in a queue. */
    public void confirm() throws IOException, InterruptedException {
        try {
            if (!channel.waitForConfirms(PATIENCE.toMillis())) {
                throw new IOException("The broker refused a message. Its queue may be full");
            }
        } catch (TimeoutException e) {
            throw new IOException("The broker confirmed nothing for %d seconds".formatted(PATIENCE.toSeconds()));
        }
        // The broker confirms a message that it could not route, too, but returns it first.
        if (unrouted != null) {
            throw new IOException("No queue takes the routing key '%s'. Declare or bind one".formatted(unrouted));
        }
    }

    @Override
    public void close() {
        ChannelOpener.close(channel);
    }
}
