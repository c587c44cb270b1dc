package dev.dataflow.autoconfigure;

import dev.dataflow.actuator.internal.JobMeters;
import dev.dataflow.actuator.internal.StoreGauges;
import dev.dataflow.actuator.internal.StoreHealth;
import dev.dataflow.actuator.internal.StoreSnapshotCache;
import dev.dataflow.job.Figures;
import dev.dataflow.runtime.AttemptWatcher;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Wires the meters where the application has Micrometer, and the health contributor where it has Actuator. */
@AutoConfiguration
@EnableConfigurationProperties({DataflowMetricsProperties.class, DataflowAlertProperties.class})
public final class DataflowActuatorAutoConfiguration {

    @Bean
    StoreSnapshotCache dataflowStoreSnapshots(StoreDatabase database, DataflowMetricsProperties properties) {
        return new StoreSnapshotCache(database, properties.interval());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    @ConditionalOnBooleanProperty(name = "dataflow.metrics.enabled", matchIfMissing = true)
    static final class WithMicrometer {
        @Bean
        @ConditionalOnMissingBean
        AttemptWatcher dataflowJobMeters(
                ObjectProvider<MeterRegistry> meters, ObjectProvider<ObservationRegistry> observations) {
            MeterRegistry registry = meters.getIfUnique();
            return registry == null ? AttemptWatcher.NONE : new JobMeters(registry, observations.getIfUnique());
        }

        /** Of the commands, only the worker lives long enough to be asked. */
        @Bean
        @ConditionalOnProperty(name = "dataflow.command", havingValue = "worker", matchIfMissing = true)
        StoreGauges dataflowStoreGauges(
                StoreSnapshotCache snapshots, ObjectProvider<MeterRegistry> meters, ObjectProvider<Figures> figures) {
            return new StoreGauges(
                    snapshots,
                    meters::getIfUnique,
                    () -> figures.orderedStream().toList());
        }

        @Bean
        @ConditionalOnProperty(name = "dataflow.command", havingValue = "worker", matchIfMissing = true)
        DutyLifecycle dataflowGaugeTicker(StoreGauges gauges) {
            return new DutyLifecycle(gauges);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static final class WithHealth {
        @Bean
        @ConditionalOnEnabledHealthIndicator("dataflow")
        @ConditionalOnMissingBean(name = "dataflowHealthIndicator")
        HealthIndicator dataflowHealthIndicator(StoreSnapshotCache snapshots, DataflowAlertProperties alerts) {
            StoreHealth health = new StoreHealth(snapshots, alerts.overdueAfter());
            return () -> health.report(Health.up()::withDetails, Health.down()::withDetails)
                    .build();
        }
    }

    /** The same for Spring Boot 3.5, whose health classes are in another package. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
    @ConditionalOnMissingClass("org.springframework.boot.bootstrap.BootstrapRegistry") // Only in Spring Boot 4.
    static final class WithBoot3Health {
        @Bean
        @ConditionalOnExpression("${management.health.dataflow.enabled:${management.health.defaults.enabled:true}}")
        @ConditionalOnMissingBean(name = "dataflowHealthIndicator")
        org.springframework.boot.actuate.health.HealthIndicator dataflowHealthIndicator(
                StoreSnapshotCache snapshots, DataflowAlertProperties alerts) {
            StoreHealth health = new StoreHealth(snapshots, alerts.overdueAfter());
            return () -> health.report(
                            org.springframework.boot.actuate.health.Health.up()::withDetails,
                            org.springframework.boot.actuate.health.Health.down()::withDetails)
                    .build();
        }
    }
}
