package dev.dataflow.rabbit.internal;

import dev.dataflow.DataflowException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties {@code dataflow.rabbit.*}: which RabbitMQ queue tells workers of which type's jobs. The broker is the one
 * that {@code spring.rabbitmq.*} names.
 *
 * @param enabled whether run-pending publishes jobs instead of running them, and workers wake on messages
 * @param queue the queue of the types that have no route
 * @param routes the queue of each type that has its own
 * @param consume the queues whose types this application's workers run; by default all
 */
@ConfigurationProperties("dataflow.rabbit")
public record MessagingProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("dataflow.jobs") String queue,
        @DefaultValue Map<String, String> routes,
        @DefaultValue List<String> consume) {
    public MessagingProperties {
        Set<String> all = all(queue, routes);
        if (all.stream().anyMatch(String::isBlank)) {
            throw new DataflowException(
                    "dataflow.rabbit.queue or one of dataflow.rabbit.routes is empty. Name a queue.");
        }
        for (String consumed : consume) {
            if (!all.contains(consumed)) {
                throw new DataflowException(
                        "dataflow.rabbit.consume names '%s', to which no type is routed. Give some of: %s."
                                .formatted(consumed, String.join(", ", all)));
            }
        }
        consume = List.copyOf(consume.isEmpty() ? all : consume);
    }

    static Set<String> all(String queue, Map<String, String> routes) {
        Set<String> all = new TreeSet<>(routes.values());
        all.add(queue);
        return all;
    }

    String of(String type) {
        return routes.getOrDefault(type, queue);
    }

    String deadLetters() {
        return queue + ".dead";
    }
}
