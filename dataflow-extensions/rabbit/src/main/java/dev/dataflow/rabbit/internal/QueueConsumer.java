package dev.dataflow.rabbit.internal;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Takes a RabbitMQ queue's messages when they are asked for, and so many ahead as it is allowed, until the queue stays empty.
 *
 * <p>A consumer is stopped only when nothing is on its way to it: a quorum queue would count that as handed back.
 */
final class QueueConsumer {
    static final int PREFETCH = 500;
    private static final Duration MOMENT = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    /** Half of the broker's default {@code quorum_commands_soft_limit}, at which it finds a queue busy. */
    private static final int FEW_COMMANDS = 16;

    private final Channel channel;
    private final DeliveryBuffer deliveries;
    private final String queue;
    private final Duration idle;
    /** The tags that use up the present consumer's window. */
    private final NavigableSet<Long> inWindow = new TreeSet<>();

    private int window = PREFETCH;
    private int nextWindow = PREFETCH;
    private long acknowledged;
    private boolean anyAcknowledged;
    /** A commit gives the queue a command for each consumer whose messages it acknowledges. */
    private long consumersAndCommits;

    private long lastProgress;
    private long lastWaiting;

    QueueConsumer(Channel channel, String queue, Duration idle) throws IOException {
        this.channel = channel;
        this.deliveries = new DeliveryBuffer(channel);
        this.queue = queue;
        this.idle = idle;
        // An acknowledgement has no answer, but its commit has. The queue also gets those of one commit in one step.
        channel.txSelect();
    }

    /** Holds from the next consumer on. With a window of 1, no message leaves the queue before it is asked for. */
    void setWindow(int messages) throws IOException {
        channel.basicQos(messages);
        nextWindow = messages;
    }

    /** The next message, or null if none comes within a moment. */
    @Nullable
    Delivery poll() throws IOException, InterruptedException {
        if (!deliveries.isStarted() && deliveries.isEmpty()) {
            start();
        }
        Delivery message = deliveries.poll(MOMENT);
        if (message != null) {
            lastProgress = System.nanoTime();
            inWindow.add(message.getEnvelope().getDeliveryTag());
            if (inWindow.size() >= window) {
                // This consumer gets no more before a commit, and a batch may be larger: a file commits only at its
                // end.
                deliveries.stop();
            }
        }
        return message;
    }

    private void start() throws IOException {
        deliveries.start(List.of(queue));
        window = nextWindow;
        inWindow.clear();
        consumersAndCommits++;
        lastProgress = System.nanoTime();
    }

    /** Whether the queue has been empty for the idle time. If so, this takes no more messages. */
    boolean tryToEnd() throws IOException {
        Duration quiet = Duration.ofNanos(System.nanoTime() - lastProgress);
        if (quiet.compareTo(idle) < 0) {
            return false;
        }
        long waiting = waiting();
        if (waiting == 0) {
            deliveries.stop();
            return deliveries.isEmpty();
        }
        if (waiting < lastWaiting) {
            lastProgress = System.nanoTime();
        } else if (quiet.compareTo(idle.plus(PATIENCE)) > 0 && lastWaiting > 0) {
            throw new IOException(
                    "It holds %d messages but has delivered none for %d seconds, as when it has a single active consumer"
                            .formatted(waiting, quiet.toSeconds()));
        }
        lastWaiting = waiting;
        return false;
    }

    /** How many messages the broker has not yet sent to any consumer. */
    long waiting() throws IOException {
        return channel.messageCount(queue);
    }

    long acknowledged() {
        return acknowledged;
    }

    void acknowledgeUpTo(long tag) throws IOException {
        channel.basicAck(tag, /* multiple= */ true);
        commit();
        acknowledged = tag;
        inWindow.headSet(tag, true).clear();
    }

    void acknowledgeOnly(List<Delivery> messages) throws IOException {
        for (Delivery message : messages) {
            channel.basicAck(message.getEnvelope().getDeliveryTag(), /* multiple= */ false);
            inWindow.remove(message.getEnvelope().getDeliveryTag());
        }
        commit();
        lastProgress = System.nanoTime();
    }

    private void commit() throws IOException {
        channel.txCommit();
        anyAcknowledged = true;
        consumersAndCommits++;
    }

    void close() {
        try {
            if (anyAcknowledged && consumersAndCommits > FEW_COMMANDS) {
                flushAcknowledgements();
            }
        } catch (IOException | ShutdownSignalException lost) {
            // The broker has taken the messages back.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            ChannelOpener.close(channel);
        }
    }

    /**
     * The broker holds acknowledgements back from a busy quorum queue, and forgets them with the channel. Their messages
     * would be read again. Starting or stopping a consumer waits for the queue to catch up, at the price of handing back
     * one more message.
     */
    private void flushAcknowledgements() throws IOException, InterruptedException {
        if (!deliveries.isStarted()) {
            setWindow(1);
            start();
        }
        // A single message cannot lose its order on the way back, and need not be waited for.
        while (window > 1 && inWindow.size() < window) {
            Delivery ahead = deliveries.poll(MOMENT);
            if (ahead == null) {
                break;
            }
            inWindow.add(ahead.getEnvelope().getDeliveryTag());
        }
        deliveries.stop();
        channel.txCommit();
    }
}
