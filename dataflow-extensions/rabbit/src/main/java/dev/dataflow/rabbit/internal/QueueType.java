package dev.dataflow.rabbit.internal;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import java.io.IOException;
import java.util.Map;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/** The kinds of RabbitMQ queue, as far as a reader must tell them apart. */
enum QueueType {
    CLASSIC,
    /** Counts each message's returns, and drops it once they pass the queue's delivery limit. */
    QUORUM,
    /** Keeps its messages when they are acknowledged. */
    STREAM;

    /**
     * AMQP has no question for this. But only a stream takes a consumer with an offset, and the refusal of any other queue
     * names its type. That takes no message, and needs no permission but to read.
     */
    static QueueType of(ConnectionFactory factory, String queue) throws IOException {
        Channel probe = ChannelOpener.forConsuming(factory);
        try {
            probe.basicQos(1);
            probe.basicConsume(
                    queue, /* autoAck= */ false, Map.of("x-stream-offset", "next"), new DefaultConsumer(probe));
            return STREAM;
        } catch (IOException e) {
            String reason = ChannelOpener.reason(e);
            if (!reason.contains("invalid arg 'x-stream-offset'")) {
                throw e;
            }
            // The broker cuts its reason short after a long name. Quorum is the type that is read with most care.
            return reason.endsWith("rabbit_classic_queue") ? CLASSIC : QUORUM;
        } finally {
            ChannelOpener.close(probe);
        }
    }
}
