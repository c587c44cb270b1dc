package dev.dataflow.rabbit.internal;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.ShutdownSignalException;
import dev.dataflow.RunContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.AmqpException;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/**
 * Saves a quorum queue's messages from its delivery limit, by replacing them with copies that have never been delivered.
 *
 * <p>Each run that fails or is killed adds to the count of the messages that it holds, and no client can learn the limit.
 * So this is done early, and before the messages are read. A copy joins the end of the queue, so all the messages behind
 * the first are copied too, which keeps their order.
 */
final class QueueRenewal {
    /** More than one, so that an ordinary retry leaves the queue alone. */
    private static final int MOST_RETURNS = 2;

    private static final String RETURNS = "x-delivery-count";
    private static final String MARK = "x-dataflow-renewal";

    private final ConnectionFactory factory;
    private final String queue;
    private final QueueConsumer consumer;
    private final RunContext context;
    private final String mark = UUID.randomUUID().toString();
    private final List<Delivery> held = new ArrayList<>();
    private long left;
    private long copied;
    private boolean over;
    private boolean failed;

    QueueRenewal(ConnectionFactory factory, String queue, QueueConsumer consumer, RunContext context)
            throws IOException {
        this.factory = factory;
        this.queue = queue;
        this.consumer = consumer;
        this.context = context;
        consumer.setWindow(QueueConsumer.PREFETCH);
        // Only a bound, for when other consumers take all the copies. What was prefetched is not waiting.
        left = consumer.waiting() + 2 * QueueConsumer.PREFETCH;
    }

    static boolean isDueAt(Delivery message) {
        return message.getEnvelope().isRedeliver()
                && headersOf(message).get(RETURNS) instanceof Number returns
                && returns.longValue() >= MOST_RETURNS;
    }

    /** Takes the next message, or null after a pause, and returns those that are to be read as they are. */
    List<Delivery> take(@Nullable Delivery message) throws IOException, InterruptedException {
        if (message != null) {
            over = left-- == 0 || mark.equals(String.valueOf(headersOf(message).get(MARK)));
            if (!over) {
                held.add(message);
                if (held.size() < QueueConsumer.PREFETCH / 2) {
                    return List.of();
                }
            }
        }
        List<Delivery> toRead = replaceHeld();
        if (over && message != null) {
            toRead.add(message);
        }
        return toRead;
    }

    boolean isOver() {
        return over || failed;
    }

    boolean hasFailed() {
        return failed;
    }

    /** Returns those whose copy the broker has not confirmed. */
    private List<Delivery> replaceHeld() throws IOException, InterruptedException {
        List<Delivery> kept = new ArrayList<>();
        if (held.isEmpty()) {
            return kept;
        }
        Set<Integer> confirmed = publishCopies();
        List<Delivery> replaced = new ArrayList<>();
        for (int i = 0; i < held.size(); i++) {
            (confirmed.contains(i) ? replaced : kept).add(held.get(i));
        }
        held.clear();
        consumer.acknowledgeOnly(replaced);
        copied += replaced.size();
        if (copied > 0) {
            context.notice(
                    "rabbit renewed " + queue,
                    ("Messages of the RabbitMQ queue '%s' had been handed back %d times. To save them from a delivery"
                                    + " limit, %d were published to it again, in their order. Any that arrived"
                                    + " meanwhile, or that the run had not reached when it ended, now come before them.")
                            .formatted(queue, MOST_RETURNS, copied));
        }
        return kept;
    }

    /** Returns the places of those that the queue has taken. One that is full may take only some. */
    private Set<Integer> publishCopies() throws InterruptedException {
        Set<Integer> confirmed = ConcurrentHashMap.newKeySet();
        try (ConfirmedChannel channel = new ConfirmedChannel(factory)) {
            channel.onConfirm(confirmed::add);
            for (Delivery message : held) {
                channel.publish("", queue, propertiesOfCopy(message), message.getBody());
            }
            channel.confirm();
        } catch (IOException | AmqpException | ShutdownSignalException e) {
            // Failing the run would hand the messages back once more, and reading them may well succeed.
            failed = true;
            context.notice(
                    "rabbit not renewed " + queue,
                    ("Messages of the RabbitMQ queue '%s' have been handed back %d times or more, and could not be"
                                    + " published to it again: %s. If runs go on failing, its delivery limit drops them."
                                    + " Let this user write to the default exchange, or give the queue a dead-letter exchange.")
                            .formatted(queue, MOST_RETURNS, ChannelOpener.reason(e)));
        }
        return confirmed;
    }

    private AMQP.BasicProperties.Builder propertiesOfCopy(Delivery message) {
        Map<String, Object> headers = new HashMap<>(headersOf(message));
        // CC would send the copy to further queues.
        headers.keySet().removeAll(List.of(RETURNS, "x-acquired-count", "CC"));
        headers.put(MARK, mark);
        // The broker refuses a message in another user's name.
        return message.getProperties().builder().headers(headers).userId(null);
    }

    private static Map<String, Object> headersOf(Delivery message) {
        return Objects.requireNonNullElse(message.getProperties().getHeaders(), Map.of());
    }
}
