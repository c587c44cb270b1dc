package dev.dataflow.autoconfigure;

import dev.dataflow.alert.Alert;
import dev.dataflow.alert.internal.JobAlerts;
import dev.dataflow.alert.internal.OverdueSchedules;
import dev.dataflow.alert.internal.Webhook;
import dev.dataflow.job.Schedules;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Wires the alerts and their webhook. */
@AutoConfiguration
@EnableConfigurationProperties(DataflowAlertProperties.class)
public final class DataflowAlertAutoConfiguration {

    @Bean
    JobAlerts dataflowJobAlerts(ApplicationEventPublisher events) {
        return new JobAlerts(publisher(events));
    }

    @Bean
    OverdueSchedules dataflowOverdueSchedules(
            StoreDatabase database,
            ObjectProvider<Schedules> schedules,
            DataflowAlertProperties properties,
            ApplicationEventPublisher events) {
        return new OverdueSchedules(
                database,
                schedules::getObject,
                properties.overdueAfter(),
                properties.checkInterval(),
                publisher(events));
    }

    @Bean
    DutyLifecycle dataflowOverdueTicker(OverdueSchedules overdue) {
        return new DutyLifecycle(overdue.new Watch());
    }

    /** Made at once even in a command, so that a wrong URL shows before an alert needs it. */
    @Bean
    @Lazy(false)
    @Conditional(HasUrl.class)
    Webhook dataflowWebhook(DataflowAlertProperties properties) {
        DataflowAlertProperties.Hook hook = properties.webhook();
        return new Webhook(hook.url(), hook.headers(), hook.timeout(), hook.includeErrors());
    }

    /** An empty URL, as an unset variable leaves it, is none. */
    static final class HasUrl implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !context.getEnvironment()
                    .getProperty("dataflow.alerts.webhook.url", "")
                    .isBlank();
        }
    }

    private static Consumer<Alert> publisher(ApplicationEventPublisher events) {
        return alert -> {
            try {
                events.publishEvent(alert);
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(Alert.class).warn("A listener failed on this alert: {}", alert.summary(), e);
            }
        };
    }
}
