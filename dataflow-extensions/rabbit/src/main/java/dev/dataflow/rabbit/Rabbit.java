package dev.dataflow.rabbit;

import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.rabbit.internal.RabbitReader;
import dev.dataflow.value.JsonText;
import java.time.Duration;
import java.util.function.Function;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/** Readers and writers of RabbitMQ messages, each of which is one JSON object. Neither declares a queue or an exchange. */
public final class Rabbit {

    private Rabbit() {}

    /** Reads until the queue has been empty for a second. A message is acknowledged once its batch is committed. A stream is refused. */
    public static Reader<Row> read(ConnectionFactory broker, String queue) {
        return read(broker, queue, Row.class);
    }

    /** Reads each message as a record or a bean. */
    public static <T> Reader<T> read(ConnectionFactory broker, String queue, Class<T> type) {
        return read(broker, queue, type, RabbitReader.DEFAULT_IDLE);
    }

    /** Reads until the queue has been empty for this long. */
    public static <T> Reader<T> read(ConnectionFactory broker, String queue, Class<T> type, Duration idle) {
        return new RabbitReader<>(broker, queue, type, idle);
    }

    /** Writes straight to a queue. */
    public static <T> RabbitWriter<T> write(ConnectionFactory broker, String queue) {
        return write(broker, "", item -> queue);
    }

    /** Writes to an exchange. A message that no queue takes fails the run. */
    public static <T> RabbitWriter<T> write(
            ConnectionFactory broker, String exchange, Function<? super T, String> routingKey) {
        return new RabbitWriter<>(broker, exchange, routingKey, JsonText::write, null);
    }
}
