package dev.dataflow.rabbit.internal;

import java.util.Optional;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Says what an application lacks for RabbitMQ. It names no class of Spring AMQP, so it loads without it. */
public final class RabbitLibraryCheck {
    private static final String FACTORY = "org.springframework.amqp.rabbit.connection.ConnectionFactory";

    private RabbitLibraryCheck() {}

    public static Optional<String> whatIsMissing(ConfigurableListableBeanFactory beans) {
        ClassLoader loader = beans.getBeanClassLoader();
        if (!ClassUtils.isPresent(FACTORY, loader)) {
            return Optional.of("Add the dependency org.springframework.boot:spring-boot-starter-rabbitmq"
                    + " (before Spring Boot 4.2, spring-boot-starter-amqp).");
        }
        return beans.getBeanNamesForType(ClassUtils.resolveClassName(FACTORY, loader)).length == 0
                ? Optional.of("Set spring.rabbitmq.host, or declare a ConnectionFactory bean.")
                : Optional.empty();
    }
}
