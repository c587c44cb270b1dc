package dev.dataflow.rabbit.autoconfigure;

import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Messaging mode. The broker is the one that {@code spring.rabbitmq.*} names.
 *
 * @param enabled whether run-pending publishes jobs instead of running them, and workers wake on messages
 * @param queue the queue of the types that have no route
 * @param routes the queue of each type that has its own
 * @param consume the queues whose types this application's workers run; by default all
 */
@ConfigurationProperties("dataflow.rabbit")
public record DataflowRabbitProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("dataflow.jobs") String queue,
        @DefaultValue Map<String, String> routes,
        @DefaultValue List<String> consume) {}
