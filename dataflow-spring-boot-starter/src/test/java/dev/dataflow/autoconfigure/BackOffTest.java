package dev.dataflow.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.job.Jobs;
import dev.dataflow.job.Schedules;
import dev.dataflow.job.Schema;
import dev.dataflow.job.Watermarks;
import dev.dataflow.runtime.AttemptWatcher;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.testing.TestDatabase;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class BackOffTest {
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    DataflowAutoConfiguration.class,
                    DataflowAlertAutoConfiguration.class,
                    DataflowActuatorAutoConfiguration.class))
            .withBean(TestDatabase.class, () -> TestDatabase.create(TestDatabase.Kind.H2));

    @ParameterizedTest
    @ValueSource(classes = {Jobs.class, Schedules.class, Watermarks.class, Schema.class, AttemptWatcher.class})
    <T> void anApplicationsOwnBeanReplacesTheStarters(Class<T> type) {
        T own = unused(type);

        application.run(context -> assertThat(context).hasSingleBean(type));
        application
                .withBean("own", type, () -> own)
                .run(context -> assertThat(context.getBeanNamesForType(type)).containsExactly("own"));
    }

    @Test
    void soDoesAHealthIndicatorOfTheSameName() {
        HealthIndicator own = () -> Health.unknown().build();

        application
                .withBean("dataflowHealthIndicator", HealthIndicator.class, () -> own)
                .run(context ->
                        assertThat(context).getBean(HealthIndicator.class).isSameAs(own));
    }

    @Test
    void anApplicationsClockNeverJudgesLeases() {
        application
                .withBean(Clock.class, () -> Clock.fixed(Instant.EPOCH, ZoneOffset.UTC))
                .run(context ->
                        assertThat(context.getBean(StoreDatabase.class).now()).isAfter(Instant.EPOCH));
    }

    /** It answers only the methods of {@code Object}. */
    private static <T> T unused(Class<T> type) {
        Object target = new Object();
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.invoke(target, arguments)));
    }
}
