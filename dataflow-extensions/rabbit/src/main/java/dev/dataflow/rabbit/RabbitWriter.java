package dev.dataflow.rabbit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.WriterTraits;
import dev.dataflow.rabbit.internal.ChannelOpener;
import dev.dataflow.rabbit.internal.ConfirmedChannel;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.AmqpException;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/**
 * Publishes each item to RabbitMQ as a persistent JSON message. A batch is committed once the broker has confirmed all of it.
 *
 * @param <T> the type of the items
 */
public final class RabbitWriter<T> implements BatchWriter<T> {
    private static final int LONGEST_NAME_BYTES = 255;
    private static final Pattern TOO_LARGE = Pattern.compile("is larger than (?:configured )?max size (\\d+)");

    private final ConnectionFactory factory;
    private final String exchange;
    private final Function<? super T, String> routingKey;
    private final Function<? super T, String> body;
    private final @Nullable Function<? super T, String> messageId;
    private @Nullable ConfirmedChannel channel;
    private int largestTaken;
    private long sizeLimit = Long.MAX_VALUE;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Message(int index, String routingKey, String id, byte[] body) {}

    RabbitWriter(
            ConnectionFactory factory,
            String exchange,
            Function<? super T, String> routingKey,
            Function<? super T, String> body,
            @Nullable Function<? super T, String> messageId) {
        this.factory = factory;
        this.exchange = exchange;
        this.routingKey = routingKey;
        this.body = body;
        this.messageId = messageId;
    }

    /**
     * Gives each message an id by which its consumers drop repeats. A job then resumes by itself after a crash, and may
     * send its last batch again. Otherwise ids are random, and a crash fails the job.
     */
    public RabbitWriter<T> withMessageId(Function<? super T, String> id) {
        return new RabbitWriter<>(factory, exchange, routingKey, body, id);
    }

    /** Sends the JSON text that the function gives, in place of the whole item's. */
    public RabbitWriter<T> withBody(Function<? super T, String> json) {
        return new RabbitWriter<>(factory, exchange, routingKey, json, messageId);
    }

    @Override
    public WriterTraits<T> traits() throws Exception {
        return BatchWriter.super
                .traits()
                .withName("rabbit")
                .withGuarantee(messageId == null ? Guarantee.NEVER_RERUN : Guarantee.AT_LEAST_ONCE);
    }

    @Override
    public void prepare(RunContext context) {
        // The broker's limit may have changed since an earlier run.
        largestTaken = 0;
        sizeLimit = Long.MAX_VALUE;
    }

    @Override
    public void writeAll(Batch<? extends T> batch) throws Exception {
        List<Message> messages = new ArrayList<>(batch.size());
        for (int i = 0; i < batch.size(); i++) {
            try {
                messages.add(messageOf(i, batch.items().get(i)));
            } catch (RuntimeException e) {
                batch.rejectOrThrow(i, e);
            }
        }
        try {
            for (Message message : messages) {
                if (message.body.length <= largestTaken) {
                    publish(message);
                } else if (message.body.length > sizeLimit || !publishAlone(message)) {
                    batch.reject(
                            message.index,
                            ("The message has %d bytes, and RabbitMQ takes at most %d. Make it smaller, or raise the"
                                            + " broker's max_message_size.")
                                    .formatted(message.body.length, sizeLimit));
                }
            }
            channel().confirm();
        } catch (IOException | AmqpException | ShutdownSignalException e) {
            throw new DataflowException(
                    "Cannot write to RabbitMQ%s: %s. Part of the last batch may have arrived."
                            .formatted(
                                    exchange.isEmpty() ? "" : "'s exchange '" + exchange + "'",
                                    ChannelOpener.reason(e)),
                    e);
        }
    }

    /**
     * The broker tells its limit only by closing the channel, and the messages that it has not confirmed by then may or may
     * not have arrived. So one that is larger than any before goes alone. Returns false if it is too large.
     */
    private boolean publishAlone(Message message) throws IOException, InterruptedException {
        channel().confirm();
        try {
            publish(message);
            channel().confirm();
        } catch (ShutdownSignalException e) {
            Matcher refusal = TOO_LARGE.matcher(ChannelOpener.reason(e));
            if (!refusal.find()) {
                throw e;
            }
            sizeLimit = Long.parseLong(refusal.group(1));
            abort();
            return false;
        }
        largestTaken = message.body.length;
        return true;
    }

    private void publish(Message message) throws IOException {
        var properties = new AMQP.BasicProperties.Builder().contentType("application/json");
        channel().publish(exchange, message.routingKey, properties.messageId(message.id), message.body);
    }

    private ConfirmedChannel channel() throws IOException {
        if (channel == null) {
            channel = new ConfirmedChannel(factory);
        }
        return channel;
    }

    private Message messageOf(int index, T item) {
        return new Message(
                index,
                checked("routing key", routingKey.apply(item)),
                messageId == null ? UUID.randomUUID().toString() : checked("message id", messageId.apply(item)),
                body.apply(item).getBytes(UTF_8));
    }

    private static String checked(String what, @Nullable String name) {
        if (name == null || name.getBytes(UTF_8).length > LONGEST_NAME_BYTES) {
            throw new RejectedItemException("The %s is %s. Give text of at most %d bytes."
                    .formatted(what, Values.quote(name), LONGEST_NAME_BYTES));
        }
        return name;
    }

    @Override
    public void finish() {
        abort();
    }

    @Override
    public void abort() {
        if (channel != null) {
            channel.close();
            channel = null;
        }
    }
}
