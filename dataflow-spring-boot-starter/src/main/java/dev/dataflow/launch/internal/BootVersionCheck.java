package dev.dataflow.launch.internal;

import dev.dataflow.DataflowException;
import java.util.stream.Stream;

/** Refuses to start under a Spring Boot on which Dataflow cannot work. Releases of 4.x after those tested may try. */
final class BootVersionCheck {

    private static final String RABBIT_OF_4_2 =
            "org/springframework/boot/rabbitmq/autoconfigure/RabbitAutoConfiguration.class";

    private BootVersionCheck() {}

    static void check(String version, ClassLoader loader) {
        if (!version.startsWith("3.5.") && !version.startsWith("4.")) {
            throw new DataflowException(
                    "Dataflow does not work on Spring Boot %s. Use Spring Boot 3.5, 4.0, 4.1 or 4.2."
                            .formatted(version));
        }
        if (Stream.of("3.5.", "4.0.", "4.1.").anyMatch(version::startsWith)
                && loader.getResource(RABBIT_OF_4_2) != null) {
            throw new DataflowException(
                    ("The dependency dataflow-rabbit brings the RabbitMQ starter of Spring Boot 4.2, but this is %s."
                                    + " Replace it with org.springframework.boot:spring-boot-starter-amqp.")
                            .formatted(version));
        }
    }
}
