package dev.dataflow.autoconfigure;

import dev.dataflow.actuator.internal.StoreHealth;
import dev.dataflow.actuator.internal.StoreSnapshotCache;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** Wires the job store's health under Spring Boot 3.5, whose health classes are in another package than those of 4. */
@AutoConfiguration(after = DataflowActuatorAutoConfiguration.class)
@ConditionalOnClass(HealthIndicator.class)
public final class DataflowBoot3HealthAutoConfiguration {

    @Bean
    @ConditionalOnExpression("${management.health.dataflow.enabled:${management.health.defaults.enabled:true}}")
    @ConditionalOnMissingBean(name = "dataflowHealthIndicator")
    HealthIndicator dataflowHealthIndicator(StoreSnapshotCache snapshots, DataflowAlertProperties alerts) {
        StoreHealth health = new StoreHealth(snapshots, alerts.overdueAfter());
        return () -> health.report(Health.up()::withDetails, Health.down()::withDetails)
                .build();
    }
}
