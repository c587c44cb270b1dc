package dev.dataflow.rabbit.internal;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.ShutdownSignalException;
import dev.dataflow.DataflowException;
import dev.dataflow.Origin;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.FromRow;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.AmqpException;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/** Reads the messages of a RabbitMQ queue as items, and acknowledges only what the engine has committed. */
public final class RabbitReader<T> implements Reader<T> {
    public static final Duration DEFAULT_IDLE = Duration.ofSeconds(1);

    private final ConnectionFactory factory;
    private final String queue;
    private final Class<T> type;
    private final Duration idle;
    private final MessageBodies bodies = new MessageBodies();
    private final Deque<Delivery> next = new ArrayDeque<>();
    private @Nullable RunContext context;
    private @Nullable FromRow<T> fromRow;
    private @Nullable QueueConsumer consumer;
    private @Nullable QueueRenewal renewal;
    private boolean mayRenew;
    private int window;
    private Set<String> committedBefore = Set.of();
    private String inherited = "";
    private MessagePosition lastRead = new MessagePosition(0, "", "", null);
    private @Nullable Row input;
    private int size;
    private boolean ended;

    public RabbitReader(ConnectionFactory factory, String queue, Class<T> type, Duration idle) {
        this.factory = factory;
        this.queue = queue;
        this.type = type;
        this.idle = idle;
    }

    @Override
    public void open(RunContext run) {
        context = run;
        inherited = run.resumeFrom().orElse("");
        committedBefore = MessagePosition.decode(inherited);
        lastRead = new MessagePosition(0, "", inherited, null);
        try {
            QueueType kind = QueueType.of(factory, queue);
            Channel channel = ChannelOpener.forConsuming(factory);
            consumer = new QueueConsumer(channel, queue, idle);
            refuseIfUnsafe(kind, channel, run);
            mayRenew = kind == QueueType.QUORUM;
            // A limit may end the run at any message, and those that were taken ahead would count as handed back.
            boolean limited = run.isPartial() && run.job().partition().isEmpty();
            window = kind == QueueType.QUORUM && limited ? 1 : QueueConsumer.PREFETCH;
            consumer.setWindow(window);
        } catch (IOException | AmqpException | ShutdownSignalException e) {
            throw failure(e);
        }
    }

    private void refuseIfUnsafe(QueueType kind, Channel channel, RunContext run) {
        if (kind == QueueType.STREAM) {
            throw new DataflowException(
                    ("The RabbitMQ queue '%s' is a stream, which keeps its messages, so that no run could tell which"
                                    + " are new. Bind a quorum queue to the same exchange, and read that.")
                            .formatted(queue));
        }
        // From version 4 on, every quorum queue has a delivery limit unless it was taken off.
        String version =
                String.valueOf(channel.getConnection().getServerProperties().get("version"));
        if (kind == QueueType.QUORUM && run.isDryRun() && !version.startsWith("3.")) {
            throw new DataflowException(
                    ("A dry run cannot read the RabbitMQ quorum queue '%s': it would hand every message back, and the"
                                    + " queue drops those that pass its delivery limit. Try the job on a classic queue,"
                                    + " or run it for real with a limit.")
                            .formatted(queue));
        }
    }

    @Override
    public boolean ready() throws InterruptedException {
        try {
            if (next.isEmpty() && !ended) {
                receive();
            }
            return !next.isEmpty() || ended;
        } catch (IOException | ShutdownSignalException e) {
            throw failure(e);
        }
    }

    private void receive() throws IOException, InterruptedException {
        Delivery message = consumer().poll();
        if (message != null
                && message.getEnvelope().isRedeliver()
                && committedBefore.contains(MessagePosition.fingerprintOf(message))) {
            consumer().acknowledgeOnly(List.of(message));
            return;
        }
        if (message != null && renewal == null && mayRenew && QueueRenewal.isDueAt(message)) {
            renewal = new QueueRenewal(factory, queue, consumer(), requireNonNull(context));
        }
        if (renewal != null) {
            next.addAll(renewal.take(message));
            if (renewal.isOver()) {
                mayRenew = !renewal.hasFailed();
                renewal = null;
                consumer().setWindow(window);
            }
        } else if (message != null) {
            next.add(message);
        }
        ended = message == null && next.isEmpty() && consumer().tryToEnd();
    }

    @Override
    public @Nullable T read() throws InterruptedException {
        boolean ready;
        do {
            ready = ready();
        } while (!ready);
        Delivery message = next.poll();
        if (message == null) {
            return null;
        }
        if (!message.getEnvelope().isRedeliver()) {
            // Requeued messages come first, so those of the earlier attempt have been dealt with.
            inherited = "";
        }
        lastRead = new MessagePosition(
                message.getEnvelope().getDeliveryTag(), MessagePosition.fingerprintOf(message), inherited, lastRead);
        size = message.getBody().length;
        try {
            input = bodies.read(message.getBody());
        } catch (RejectedItemException e) {
            input = MessageBodies.malformed(message.getBody());
            throw e;
        }
        return convert(input, requireNonNull(context));
    }

    private T restore(Row stored, RunContext run) {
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

    private void committed(MessagePosition committed) {
        if (committed.tag() <= consumer().acknowledged()) {
            return;
        }
        try {
            consumer().acknowledgeUpTo(committed.tag());
        } catch (IOException | ShutdownSignalException e) {
            throw failure(e);
        }
        committed.acknowledged();
    }

    @Override
    public void finish() {
        if (lastRead.tag() > consumer().acknowledged()) {
            // The target is a file. Another attempt would replace it with one that lacks these messages.
            requireNonNull(context).forbidRerun();
            committed(lastRead);
        }
    }

    /** It may repeat, since only a message with an id is known again. */
    @Override
    public ReaderTraits<T> traits() {
        return Reader.super.traits().withName(queue).withRepeats().withRestorer(this::restore);
    }

    @Override
    public Position position() {
        MessagePosition reached = lastRead;
        return Position.of(reached, () -> committed(reached));
    }

    @Override
    public Origin origin() {
        return new Origin(0, input, size);
    }

    @Override
    public void close() {
        if (consumer == null) {
            return;
        }
        consumer.close();
        RunContext run = requireNonNull(context);
        if (run.isPartial() && !run.isDryRun() && lastRead.tag() > consumer.acknowledged()) {
            run.notice(
                    ("Messages that this run read stay in the RabbitMQ queue '%s', and the next run reads them again."
                                    + " A partial run acknowledges only the batches that it commits, and none for a file.")
                            .formatted(queue));
        }
    }

    private QueueConsumer consumer() {
        return requireNonNull(consumer);
    }

    private DataflowException failure(Exception cause) {
        return new DataflowException(
                "Cannot read the RabbitMQ queue '%s': %s. Check the broker and the queue; what is not committed stays in it."
                        .formatted(queue, ChannelOpener.reason(cause)),
                cause);
    }
}
