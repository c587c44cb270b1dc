package dev.dataflow.rabbit;

import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/**
 * Leaves out Spring Boot's RabbitMQ auto-configuration unless messaging mode is on or some {@code spring.rabbitmq}
 * property is set. An application that only sometimes has a broker names it in its {@code spring.factories}.
 */
public final class RabbitOnlyIfConfigured implements AutoConfigurationImportFilter, EnvironmentAware {
    private boolean configured;

    @Override
    public void setEnvironment(Environment environment) {
        ConfigurationPropertyName broker = ConfigurationPropertyName.of("spring.rabbitmq");
        configured = environment.getProperty("dataflow.rabbit.enabled", Boolean.class, false)
                || StreamSupport.stream(
                                ConfigurationPropertySources.get(environment).spliterator(), false)
                        .anyMatch(source -> source.containsDescendantOf(broker) == ConfigurationPropertyState.PRESENT);
    }

    @Override
    public boolean[] match(@Nullable String[] candidates, AutoConfigurationMetadata metadata) {
        boolean[] kept = new boolean[candidates.length];
        for (int i = 0; i < kept.length; i++) {
            String name = candidates[i];
            kept[i] = configured || name == null || !name.startsWith("org.springframework.boot.rabbitmq.");
        }
        return kept;
    }
}
