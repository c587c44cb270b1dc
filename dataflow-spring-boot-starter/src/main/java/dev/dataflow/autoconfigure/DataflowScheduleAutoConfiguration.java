package dev.dataflow.autoconfigure;

import dev.dataflow.DataflowType;
import dev.dataflow.job.Schedules;
import dev.dataflow.runtime.ScheduleDeclaration;
import dev.dataflow.runtime.internal.schedule.CatchUpLimits;
import dev.dataflow.runtime.internal.service.JobServices;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Wires the schedules. */
@AutoConfiguration
@EnableConfigurationProperties(DataflowScheduleProperties.class)
public final class DataflowScheduleAutoConfiguration {

    @Bean
    ScheduleDeclaration.Source dataflowDeclaredSchedules(
            DataflowScheduleProperties properties, ObjectProvider<DataflowType<?>> types) {
        List<ScheduleDeclaration> all = new ArrayList<>(properties.declarations());
        types.forEach(type -> all.addAll(ScheduleDeclaration.on(type)));
        return () -> all;
    }

    @Bean
    SmartInitializingSingleton dataflowScheduleReconciler(
            ObjectProvider<JobServices> services, Environment environment) {
        return () -> {
            // A command reconciles only if it comes to use the schedules.
            if (!environment.containsProperty("dataflow.command")) {
                services.getObject().schedules().reconcile();
            }
        };
    }

    @Bean
    CatchUpLimits dataflowCatchUpLimits(DataflowScheduleProperties properties) {
        return properties.catchUp();
    }

    @Bean
    @ConditionalOnMissingBean
    Schedules dataflowSchedules(JobServices services) {
        return services.schedules();
    }
}
