package dev.dataflow.rabbit.autoconfigure;

import dev.dataflow.DataflowException;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.rabbit.internal.MessagingProperties;
import dev.dataflow.rabbit.internal.RabbitHandler;
import dev.dataflow.rabbit.internal.RabbitLibraryCheck;
import dev.dataflow.rabbit.internal.RabbitMessenger;
import dev.dataflow.runtime.DueJobs;
import dev.dataflow.runtime.JobMessenger;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Wires the YAML handler {@code rabbit} and, if it is enabled, messaging mode. */
@AutoConfiguration
public final class DataflowRabbitAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean(name = "dataflowRabbitHandler")
    HandlerType dataflowRabbitHandler(ConfigurableListableBeanFactory beans) {
        return new RabbitHandler(beans);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnBooleanProperty("dataflow.rabbit.enabled")
    @EnableConfigurationProperties(MessagingProperties.class)
    static final class Messaging {
        @Bean
        @ConditionalOnMissingBean
        JobMessenger dataflowMessenger(
                DueJobs jobs, ConfigurableListableBeanFactory beans, MessagingProperties properties) {
            RabbitLibraryCheck.whatIsMissing(beans).ifPresent(mend -> {
                throw new DataflowException("dataflow.rabbit.enabled needs RabbitMQ. " + mend);
            });
            return RabbitMessenger.of(jobs, beans, properties);
        }
    }
}
