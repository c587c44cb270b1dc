package dev.dataflow.rabbit;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.ShutdownSignalException;
import dev.dataflow.DataflowException;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.FromRow;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.AmqpException;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/** Reads a queue, and acknowledges only what the engine has committed. */
final class RabbitReader<T> implements Reader<T> {
    private static final int PREFETCH = 500;
    private static final Duration MOMENT = Duration.ofMillis(100);

    private final ConnectionFactory factory;
    private final String queue;
    private final Class<T> type;
    private final Duration idle;
    private final Bodies bodies = new Bodies();
    private @Nullable RunContext context;
    private @Nullable FromRow<T> fromRow;
    private @Nullable Deliveries deliveries;
    private Set<String> committedBefore = Set.of();
    private String inherited = "";
    private Receipt receipt = new Receipt(0, "", "", null);
    private @Nullable Delivery next;
    private @Nullable Row input;
    private int size;
    private long received;
    private long acknowledged;
    private long consumerBeganAt;
    private long lastArrival;
    private boolean ended;

    RabbitReader(ConnectionFactory factory, String queue, Class<T> type, Duration idle) {
        this.factory = factory;
        this.queue = queue;
        this.type = type;
        this.idle = idle;
    }

    @Override
    public void open(RunContext run) {
        context = run;
        inherited = run.resumeFrom().orElse("");
        committedBefore = Receipt.decode(inherited);
        receipt = new Receipt(0, "", inherited, null);
        try {
            deliveries = new Deliveries(Channels.forConsuming(factory));
            channel().basicQos(PREFETCH);
            deliveries().start(List.of(queue));
        } catch (IOException | AmqpException | ShutdownSignalException e) {
            throw failure(e);
        }
        lastArrival = System.nanoTime();
    }

    @Override
    public boolean ready() throws InterruptedException {
        try {
            if (next == null && !ended) {
                receive();
            }
            return next != null || ended;
        } catch (IOException | ShutdownSignalException e) {
            throw failure(e);
        }
    }

    private void receive() throws IOException, InterruptedException {
        if (received - Math.max(acknowledged, consumerBeganAt) >= PREFETCH) {
            // This consumer gets no more before a commit, and a batch may be larger: a file commits only at its end.
            deliveries().stop();
            deliveries().start(List.of(queue));
            consumerBeganAt = received;
        }
        Delivery message = deliveries().poll(MOMENT);
        if (message == null) {
            ended = Duration.ofNanos(System.nanoTime() - lastArrival).compareTo(idle) >= 0
                    && channel().messageCount(queue) == 0;
            return;
        }
        lastArrival = System.nanoTime();
        received = message.getEnvelope().getDeliveryTag();
        if (message.getEnvelope().isRedeliver() && committedBefore.contains(Receipt.fingerprintOf(message))) {
            channel().basicAck(received, /* multiple= */ false);
        } else {
            next = message;
        }
    }

    @Override
    public @Nullable T read() throws InterruptedException {
        boolean ready;
        do {
            ready = ready();
        } while (!ready);
        Delivery message = next;
        if (message == null) {
            return null;
        }
        next = null;
        if (!message.getEnvelope().isRedeliver()) {
            // Requeued messages come first, so those of the earlier attempt have been dealt with.
            inherited = "";
        }
        receipt = new Receipt(received, Receipt.fingerprintOf(message), inherited, receipt);
        size = message.getBody().length;
        try {
            input = bodies.read(message.getBody());
        } catch (RejectedItemException e) {
            input = Bodies.malformed(message.getBody());
            throw e;
        }
        return convert(input, requireNonNull(context));
    }

    @Override
    public T restore(Row stored, RunContext run) {
        return convert(bodies.restore(stored), run);
    }

    private T convert(Row row, RunContext run) {
        if (fromRow == null) {
            fromRow = FromRow.to(type, run);
        }
        try {
            return fromRow.apply(row);
        } catch (DataflowException e) {
            // Each message has its own keys, so one that lacks a field is a bad item, not a bad source.
            throw new RejectedItemException(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void committed(Position position) {
        Receipt committed = (Receipt) position;
        if (committed.tag() <= acknowledged) {
            return;
        }
        try {
            channel().basicAck(committed.tag(), /* multiple= */ true);
            // An acknowledgement has no answer. The answer to this shows that the broker has it.
            channel().basicQos(PREFETCH);
        } catch (IOException | ShutdownSignalException e) {
            throw failure(e);
        }
        acknowledged = committed.tag();
        committed.acknowledged();
    }

    @Override
    public void finish() {
        if (receipt.tag() > acknowledged) {
            // The target is a file. Another attempt would replace it with one that lacks these messages.
            requireNonNull(context).forbidRerun();
            committed(receipt);
        }
    }

    /** Only a message with an id is known again. */
    @Override
    public boolean mayRepeat() {
        return true;
    }

    @Override
    public Position position() {
        return receipt;
    }

    @Override
    public @Nullable Row input() {
        return input;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String name() {
        return queue;
    }

    @Override
    public void close() {
        Channels.close(deliveries == null ? null : deliveries.getChannel());
    }

    private Deliveries deliveries() {
        return requireNonNull(deliveries);
    }

    private Channel channel() {
        return deliveries().getChannel();
    }

    private DataflowException failure(Exception cause) {
        return new DataflowException(
                "Cannot read the RabbitMQ queue '%s': %s. Check the broker and the queue; what is not committed stays in it."
                        .formatted(queue, Channels.reason(cause)),
                cause);
    }
}
