package dev.dataflow.rabbit.internal;

import dev.dataflow.runtime.DueJobs;
import dev.dataflow.runtime.JobIntake;
import dev.dataflow.runtime.JobMessenger;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Tells workers of due jobs through RabbitMQ. It stops after the workers and before Spring's connection, so that the
 * last jobs are published.
 */
public final class RabbitMessenger implements JobMessenger, SmartLifecycle, AutoCloseable {
    private final ConnectionFactory factory;
    private final MessagingProperties queues;
    private final JobPublisher publisher;
    private volatile boolean running = true;

    private RabbitMessenger(DueJobs jobs, ConnectionFactory factory, MessagingProperties queues) {
        this.factory = factory;
        this.queues = queues;
        this.publisher = new JobPublisher(jobs, factory, queues);
        jobs.onPending(publisher::announce);
    }

    public static JobMessenger of(DueJobs jobs, BeanFactory beans, MessagingProperties queues) {
        return new RabbitMessenger(jobs, beans.getBean(ConnectionFactory.class), queues);
    }

    @Override
    public boolean takes(String type) {
        return queues.consume().contains(queues.of(type));
    }

    @Override
    public void publishDue() {
        publisher.refillEmptyQueues();
        publisher.flush();
    }

    @Override
    public Subscription subscribe(JobIntake intake) {
        return new JobConsumer(factory, queues, publisher, intake).start();
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        publisher.flush();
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

    @Override
    public void close() {
        publisher.close();
    }
}
