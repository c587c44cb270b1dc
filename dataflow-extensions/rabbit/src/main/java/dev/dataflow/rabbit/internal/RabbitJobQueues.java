package dev.dataflow.rabbit.internal;

import com.rabbitmq.client.Channel;
import dev.dataflow.DataflowException;
import dev.dataflow.rabbit.autoconfigure.DataflowRabbitProperties;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The queues of messaging mode, and which type goes to which. */
public final class RabbitJobQueues {
    private final DataflowRabbitProperties properties;
    private final Set<String> all = new TreeSet<>();

    public RabbitJobQueues(DataflowRabbitProperties properties) {
        this.properties = properties;
        all.add(properties.queue());
        all.addAll(properties.routes().values());
        if (all.stream().anyMatch(String::isBlank)) {
            throw new DataflowException(
                    "dataflow.rabbit.queue or one of dataflow.rabbit.routes is empty. Name a queue.");
        }
        for (String queue : properties.consume()) {
            if (!all.contains(queue)) {
                throw new DataflowException(
                        "dataflow.rabbit.consume names '%s', to which no type is routed. Give some of: %s."
                                .formatted(queue, String.join(", ", all)));
            }
        }
    }

    String of(String type) {
        return properties.routes().getOrDefault(type, properties.queue());
    }

    Collection<String> consumed() {
        return properties.consume().isEmpty() ? all : properties.consume();
    }

    String deadLetters() {
        return properties.queue() + ".dead";
    }

    void declare(Channel channel) throws IOException {
        declare(channel, deadLetters(), Map.of("x-queue-type", "quorum"));
        for (String queue : all) {
            declare(
                    channel,
                    queue,
                    Map.of(
                            "x-queue-type",
                            "quorum",
                            "x-dead-letter-exchange",
                            "",
                            "x-dead-letter-routing-key",
                            deadLetters()));
        }
    }

    private static void declare(Channel channel, String queue, Map<String, Object> arguments) throws IOException {
        channel.queueDeclare(queue, /* durable= */ true, /* exclusive= */ false, /* autoDelete= */ false, arguments);
    }
}
