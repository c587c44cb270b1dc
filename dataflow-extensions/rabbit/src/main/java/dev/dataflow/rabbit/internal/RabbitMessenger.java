package dev.dataflow.rabbit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import dev.dataflow.runtime.DueJobs;
import dev.dataflow.runtime.DueJobs.DueJob;
import dev.dataflow.runtime.JobIntake;
import dev.dataflow.runtime.JobMessenger;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Tells workers of due jobs through RabbitMQ. It publishes their ids on a thread of its own, so that nobody who adds a job
 * waits for the broker. It stops after the workers and before Spring's connection, so that the last jobs are published.
 */
public final class RabbitMessenger implements JobMessenger, SmartLifecycle, AutoCloseable {
    private static final int AT_ONCE = 1_000;
    private static final int MOST_WAITING = 100_000;
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final DueJobs jobs;
    private final ConnectionFactory factory;
    private final MessagingProperties queues;
    private final BlockingQueue<Long> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> {
        Thread publisher = new Thread(work, "dataflow-rabbit-publisher");
        publisher.setDaemon(true);
        return publisher;
    });
    private final BrokerOutageLog outage = new BrokerOutageLog("Publishing jobs to RabbitMQ");
    private volatile @Nullable ConfirmedChannel open;
    private volatile boolean running = true;

    private RabbitMessenger(DueJobs jobs, ConnectionFactory factory, MessagingProperties queues) {
        this.jobs = jobs;
        this.factory = factory;
        this.queues = queues;
    }

    public static JobMessenger of(DueJobs jobs, BeanFactory beans, MessagingProperties queues) {
        RabbitMessenger messenger = new RabbitMessenger(jobs, beans.getBean(ConnectionFactory.class), queues);
        jobs.onPending(messenger::announce);
        return messenger;
    }

    @Override
    public boolean takes(String type) {
        return queues.consume().contains(queues.of(type));
    }

    /** Makes up for lost messages. A queue that still holds some gets none, or it would grow while no worker runs. */
    @Override
    public void publishDue() {
        inBackground(() -> publish(() -> jobs.first(AT_ONCE), true));
        flush();
    }

    @Override
    public Subscription subscribe(JobIntake intake) {
        return new JobConsumer(factory, queues, this, intake).start();
    }

    /** Publishes those of the jobs that are still pending and due. Any that overflow are left to the workers' polls. */
    void announce(List<Long> jobIds) {
        jobIds.forEach(waiting::offer);
        if (scheduled.compareAndSet(false, true)) {
            inBackground(this::publishWaiting);
        }
    }

    /** Waits a short while for what has been announced to be confirmed. */
    private void flush() {
        CountDownLatch done = new CountDownLatch(1);
        try {
            if (inBackground(done::countDown) && !done.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                outage.began("No answer within %d seconds".formatted(PATIENCE.toSeconds()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean inBackground(Runnable work) {
        try {
            thread.execute(work);
            return true;
        } catch (RejectedExecutionException closed) {
            return false;
        }
    }

    private void publishWaiting() {
        scheduled.set(false);
        for (List<Long> ids = new ArrayList<>(); waiting.drainTo(ids, AT_ONCE) > 0; ids.clear()) {
            if (!publish(() -> jobs.among(ids), false)) {
                waiting.clear();
            }
        }
    }

    private boolean publish(Supplier<List<DueJob>> query, boolean onlyToEmpty) {
        boolean reused = open != null;
        try {
            List<DueJob> due = query.get();
            if (!due.isEmpty()) {
                send(due, onlyToEmpty);
                outage.ended();
            }
            return true;
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
            return false;
        } catch (IOException | RuntimeException e) {
            disconnect();
            if (reused) {
                // The channel may have died while it was idle, or a queue been deleted.
                return publish(query, onlyToEmpty);
            }
            outage.began(ChannelOpener.reason(e));
            return false;
        }
    }

    private void send(List<DueJob> due, boolean onlyToEmpty) throws IOException, InterruptedException {
        ConfirmedChannel channel = connect();
        var byQueue = due.stream().collect(Collectors.groupingBy(job -> queues.of(job.type())));
        for (var queue : byQueue.entrySet()) {
            if (onlyToEmpty && channel.channel().messageCount(queue.getKey()) > 0) {
                continue;
            }
            for (DueJob job : queue.getValue()) {
                channel.publish(
                        "",
                        queue.getKey(),
                        new AMQP.BasicProperties.Builder().contentType("text/plain"),
                        Long.toString(job.id()).getBytes(UTF_8));
            }
        }
        channel.confirm();
    }

    private ConfirmedChannel connect() throws IOException {
        ConfirmedChannel channel = open;
        if (channel == null) {
            channel = new ConfirmedChannel(factory);
            open = channel;
            ChannelOpener.declare(channel.channel(), queues);
        }
        return channel;
    }

    private void disconnect() {
        ConfirmedChannel channel = open;
        open = null;
        if (channel != null) {
            channel.close();
        }
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        flush();
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return 0;
    }

    /** The channel is left to close with Spring's connection: closing it here could wait for a silent broker. */
    @Override
    public void close() {
        thread.shutdownNow();
    }
}
