package dev.dataflow.rabbit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.dataflow.rabbit.autoconfigure.DataflowRabbitAutoConfiguration;
import dev.dataflow.rabbit.autoconfigure.DataflowRabbitProperties;
import dev.dataflow.rabbit.internal.RabbitJobQueues;
import dev.dataflow.runtime.DueJobs;
import dev.dataflow.runtime.internal.database.Migrations;
import dev.dataflow.runtime.internal.database.StoreAccess;
import dev.dataflow.runtime.internal.database.StoreDatabase;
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
                .withBean(
                        DueJobs.class,
                        () -> new StoreAccess(StoreDatabase.of(new HikariDataSource()), List.of(), Migrations::update))
                .withPropertyValues("dataflow.rabbit.enabled=true")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("spring-boot-starter-rabbitmq"));
    }

    @Test
    void aQueueWithoutTypesIsRefused() {
        assertThatThrownBy(() -> new RabbitJobQueues(
                        new DataflowRabbitProperties(true, "jobs", Map.of("big", "heavy"), List.of("hevy"))))
                .hasMessageContainingAll("'hevy'", "heavy, jobs");
    }
}
