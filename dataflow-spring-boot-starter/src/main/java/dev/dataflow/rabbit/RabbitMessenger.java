package dev.dataflow.rabbit;

import dev.dataflow.store.Database;
import dev.dataflow.worker.Intake;
import dev.dataflow.worker.Messenger;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.SmartLifecycle;

/** Messaging mode. It stops after the workers and before Spring's connection, so that the last jobs are published. */
final class RabbitMessenger implements Messenger, SmartLifecycle, AutoCloseable {
    private final ConnectionFactory factory;
    private final JobQueues queues;
    private final JobPublisher publisher;
    private volatile boolean running = true;

    private RabbitMessenger(Database database, ConnectionFactory factory, JobQueues queues) {
        this.factory = factory;
        this.queues = queues;
        this.publisher = new JobPublisher(database, factory, queues);
        database.announceTo(publisher::announce);
    }

    static Messenger of(Database database, BeanFactory beans, DataflowRabbitProperties properties) {
        return new RabbitMessenger(database, beans.getBean(ConnectionFactory.class), new JobQueues(properties));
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
    public Subscription subscribe(Intake intake) {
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
