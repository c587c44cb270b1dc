package dev.dataflow.rabbit.internal;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.core.NestedExceptionUtils;

/**
 * Opens the RabbitMQ client's own channels on Spring's connections. Spring's channels go back to a cache with their messages
 * unacknowledged, and are replaced unnoticed when they fail, which would lose confirms and mix up delivery tags.
 */
public final class ChannelOpener {
    private ChannelOpener() {}

    public static Channel forConsuming(ConnectionFactory factory) throws IOException {
        return requireNonNull(factory.createConnection().getDelegate()).createChannel();
    }

    /** On another connection, since a broker that is short of memory stops reading from those that publish. */
    static Channel forPublishing(ConnectionFactory factory) throws IOException {
        return forConsuming(Objects.requireNonNullElse(factory.getPublisherConnectionFactory(), factory));
    }

    /** Declares the queues of messaging mode, and the one for their dead letters. */
    static void declare(Channel channel, MessagingProperties queues) throws IOException {
        declareQuorum(channel, queues.deadLetters(), Map.of());
        Map<String, Object> deadLetters =
                Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", queues.deadLetters());
        for (String queue : MessagingProperties.all(queues.queue(), queues.routes())) {
            declareQuorum(channel, queue, deadLetters);
        }
    }

    private static void declareQuorum(Channel channel, String queue, Map<String, Object> more) throws IOException {
        Map<String, Object> arguments = new HashMap<>(more);
        arguments.put("x-queue-type", "quorum");
        channel.queueDeclare(queue, /* durable= */ true, /* exclusive= */ false, /* autoDelete= */ false, arguments);
    }

    /** The broker requeues whatever the channel has not acknowledged. */
    public static void close(@Nullable Channel channel) {
        try {
            if (channel != null) {
                channel.abort();
            }
        } catch (IOException lost) {
            // It went with its connection.
        }
    }

    /** The broker's own words, or else the network's. */
    public static String reason(Exception failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        if (cause instanceof ShutdownSignalException signal && signal.getReason() instanceof AMQP.Channel.Close close) {
            return close.getReplyText();
        }
        return cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
    }
}
