package dev.dataflow.rabbit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.handler.HandlerType;
import dev.dataflow.rabbit.autoconfigure.DataflowRabbitAutoConfiguration;
import dev.dataflow.rabbit.internal.MessagingProperties;
import dev.dataflow.runtime.DueJobs;
import dev.dataflow.runtime.JobMessenger;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class RabbitSettingsTest {
    @Test
    void aMissingLibraryIsNamed() {
        new ApplicationContextRunner()
                .withClassLoader(new FilteredClassLoader("org.springframework.amqp"))
                .withConfiguration(AutoConfigurations.of(DataflowRabbitAutoConfiguration.class))
                .withBean(DueJobs.class, () -> standIn(DueJobs.class))
                .withPropertyValues("dataflow.rabbit.enabled=true")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("spring-boot-starter-rabbitmq"));
    }

    @Test
    void theUsersBeansTakeThePlaceOfTheBuiltInOnes() {
        JobMessenger messenger = standIn(JobMessenger.class);
        HandlerType handler = standIn(HandlerType.class);

        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(DataflowRabbitAutoConfiguration.class))
                .withBean(JobMessenger.class, () -> messenger)
                .withBean("dataflowRabbitHandler", HandlerType.class, () -> handler)
                .withPropertyValues("dataflow.rabbit.enabled=true")
                .run(context -> {
                    assertThat(context.getBean(JobMessenger.class)).isSameAs(messenger);
                    assertThat(context.getBean(HandlerType.class)).isSameAs(handler);
                });
    }

    @Test
    void messagingIsOffUnlessItIsEnabled() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(DataflowRabbitAutoConfiguration.class))
                .run(context ->
                        assertThat(context).hasSingleBean(HandlerType.class).doesNotHaveBean(JobMessenger.class));
    }

    private static <T> T standIn(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.invoke(type, arguments)));
    }

    @Test
    void aQueueWithoutTypesIsRefused() {
        assertThatThrownBy(() -> new MessagingProperties(true, "jobs", Map.of("big", "heavy"), List.of("hevy")))
                .hasMessageContainingAll("'hevy'", "heavy, jobs");
    }
}
