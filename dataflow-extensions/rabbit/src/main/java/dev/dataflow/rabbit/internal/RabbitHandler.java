package dev.dataflow.rabbit.internal;

import dev.dataflow.Row;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import dev.dataflow.handler.Template;
import dev.dataflow.rabbit.Rabbit;
import dev.dataflow.rabbit.RabbitWriter;
import dev.dataflow.value.JsonText;
import java.time.Duration;
import java.util.function.Function;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** The YAML handler {@code rabbit}: as a pipeline's first handler it reads a queue, and anywhere else it publishes. */
public record RabbitHandler(ConfigurableListableBeanFactory beans) implements HandlerType {
    @Override
    public String name() {
        return "rabbit";
    }

    @Override
    public Handler configure(Setting settings, boolean first) {
        RabbitLibraryCheck.whatIsMissing(beans)
                .ifPresent(mend -> settings.problem("This handler needs RabbitMQ. " + mend));
        return first ? source(settings) : sink(settings);
    }

    private Handler source(Setting settings) {
        Template queue = settings.get("queue").jobTemplate();
        Duration idle = settings.get("idle").duration().orElse(RabbitReader.DEFAULT_IDLE);
        return new Handler.Source(
                job -> Rabbit.read(beans.getBean(ConnectionFactory.class), queue.text(Item.NONE), Row.class, idle));
    }

    private Handler sink(Setting settings) {
        boolean toExchange = settings.get("exchange").isPresent();
        String exchange = toExchange ? settings.get("exchange").text() : "";
        Template routingKey = settings.get(toExchange ? "routing_key" : "queue").template();
        Function<Item, String> body =
                settings.get("body").isPresent() ? settings.get("body").json() : item -> JsonText.write(item.result());
        Function<Item, String> id = settings.get("message_id").isPresent()
                ? settings.get("message_id").template()::text
                : null;
        return new Handler.Sink((name, job) -> {
            RabbitWriter<Item> writer = Rabbit.<Item>write(
                            beans.getBean(ConnectionFactory.class), exchange, routingKey::text)
                    .withBody(body);
            return id == null ? writer : writer.withMessageId(id);
        });
    }
}
