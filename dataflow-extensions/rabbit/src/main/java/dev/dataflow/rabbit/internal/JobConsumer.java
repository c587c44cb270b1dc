package dev.dataflow.rabbit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import dev.dataflow.runtime.JobIntake;
import dev.dataflow.runtime.JobMessenger;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/**
 * Wakes one worker whenever a job is published to RabbitMQ. A message is acknowledged as soon as the worker has looked at the store,
 * however long the job then runs. A worker with no free thread stops consuming, and passes on what it could not take.
 */
final class JobConsumer implements JobMessenger.Subscription {
    private static final Logger LOG = LoggerFactory.getLogger(JobConsumer.class);
    private static final Pattern JOB_ID = Pattern.compile("[0-9]{1,18}");
    private static final int PREFETCH = 250;
    private static final Duration MOMENT = Duration.ofMillis(100);
    private static final Duration LONGEST_LOOK = Duration.ofSeconds(1);
    private static final Duration RECONNECT_AFTER = Duration.ofSeconds(1);

    private final ConnectionFactory factory;
    private final MessagingProperties queues;
    private final RabbitMessenger publisher;
    private final JobIntake intake;
    private final BrokerOutageLog outage = new BrokerOutageLog("Listening to RabbitMQ");
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread thread = new Thread(this::run, "dataflow-rabbit-consumer");

    JobConsumer(ConnectionFactory factory, MessagingProperties queues, RabbitMessenger publisher, JobIntake intake) {
        this.factory = factory;
        this.queues = queues;
        this.publisher = publisher;
        this.intake = intake;
    }

    JobConsumer start() {
        thread.setDaemon(true);
        thread.start();
        return this;
    }

    private void run() {
        try {
            do {
                listen();
            } while (!closed.await(RECONNECT_AFTER.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void listen() throws InterruptedException {
        Channel channel = null;
        try {
            channel = ChannelOpener.forConsuming(factory);
            ChannelOpener.declare(channel, queues);
            channel.basicQos(PREFETCH);
            outage.ended();
            DeliveryBuffer deliveries = new DeliveryBuffer(channel);
            while (closed.getCount() > 0) {
                serve(deliveries);
            }
        } catch (IOException | RuntimeException e) {
            outage.began(ChannelOpener.reason(e));
        } finally {
            ChannelOpener.close(channel);
        }
    }

    private void serve(DeliveryBuffer deliveries) throws IOException, InterruptedException {
        boolean consuming = deliveries.isStarted();
        List<Long> jobIds = new ArrayList<>();
        long lastTag = 0;
        for (Delivery message = deliveries.poll(consuming ? MOMENT : Duration.ZERO);
                message != null;
                message = deliveries.poll(Duration.ZERO)) {
            String body = new String(message.getBody(), UTF_8).strip();
            if (JOB_ID.matcher(body).matches()) {
                jobIds.add(Long.parseLong(body));
                lastTag = message.getEnvelope().getDeliveryTag();
            } else {
                LOG.warn("A message that is no job's id goes to the queue {}", queues.deadLetters());
                deliveries.getChannel().basicReject(message.getEnvelope().getDeliveryTag(), /* requeue= */ false);
            }
        }
        boolean room =
                jobIds.isEmpty() ? intake.awaitRoom(consuming ? Duration.ZERO : MOMENT) : intake.look(LONGEST_LOOK);
        if (room && !consuming) {
            deliveries.start(queues.consume());
        } else if (!room) {
            deliveries.stop();
        }
        if (!jobIds.isEmpty()) {
            if (!room) {
                // Published anew, not requeued: a broker may dead-letter what is requeued often.
                publisher.announce(jobIds);
            }
            deliveries.getChannel().basicAck(lastTag, /* multiple= */ true);
        }
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            thread.join(LONGEST_LOOK.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
