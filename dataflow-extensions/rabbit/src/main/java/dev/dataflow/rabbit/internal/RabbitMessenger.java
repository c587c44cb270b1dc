package dev.dataflow.rabbit.internal;

import dev.dataflow.rabbit.autoconfigure.DataflowRabbitProperties;
import dev.dataflow.runtime.DueJobs;
import dev.dataflow.runtime.JobIntake;
import dev.dataflow.runtime.JobMessenger;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.SmartLifecycle;

/** Messaging mode. It stops after the workers and before Spring's connection, so that the last jobs are published. */
public final class RabbitMessenger implements JobMessenger, SmartLifecycle, AutoCloseable {
    private final ConnectionFactory factory;
    private final RabbitJobQueues queues;
    private final JobPublisher publisher;
    private volatile boolean running = true;

    private RabbitMessenger(DueJobs jobs, ConnectionFactory factory, RabbitJobQueues queues) {
        this.factory = factory;
        this.queues = queues;
        this.publisher = new JobPublisher(jobs, factory, queues);
        jobs.onPending(publisher::announce);
    }

    public static JobMessenger of(DueJobs jobs, BeanFactory beans, DataflowRabbitProperties properties) {
        return new RabbitMessenger(jobs, beans.getBean(ConnectionFactory.class), new RabbitJobQueues(properties));
    }

    @Override
    public boolean takes(String type) {
        return queues.consumed().contains(queues.of(type));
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
