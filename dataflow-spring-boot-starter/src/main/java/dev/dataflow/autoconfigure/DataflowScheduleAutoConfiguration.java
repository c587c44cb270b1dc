package dev.dataflow.autoconfigure;

import dev.dataflow.DataflowType;
import dev.dataflow.job.Schedules;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.runtime.ScheduleDeclaration;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.schedule.DeclaredSchedules;
import dev.dataflow.runtime.internal.schedule.ScheduledJobs;
import dev.dataflow.runtime.internal.schedule.StoredSchedules;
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
    DeclaredSchedules dataflowDeclaredSchedules(
            StoreDatabase database,
            DataflowTypes types,
            DataflowScheduleProperties properties,
            ObjectProvider<DataflowType<?>> beans,
            ObjectProvider<ScheduleDeclaration.Source> sources) {
        List<ScheduleDeclaration> all = new ArrayList<>(properties.declarations());
        beans.forEach(type -> all.addAll(ScheduleDeclaration.on(type)));
        sources.forEach(source -> all.addAll(source.declarations()));
        return new DeclaredSchedules(database, types, all);
    }

    @Bean
    SmartInitializingSingleton dataflowScheduleReconciler(
            ObjectProvider<DeclaredSchedules> declared, Environment environment) {
        return () -> {
            // A command reconciles only if it comes to use the schedules.
            if (!environment.containsProperty("dataflow.command")) {
                declared.getObject().reconcile();
            }
        };
    }

    @Bean
    ScheduledJobs dataflowScheduledJobs(
            StoreDatabase database,
            DataflowTypes types,
            DeclaredSchedules declared,
            DataflowScheduleProperties properties) {
        return new ScheduledJobs(database, types, declared, properties.catchUp());
    }

    @Bean
    @ConditionalOnMissingBean
    Schedules dataflowSchedules(
            StoreDatabase database, DataflowTypes types, DeclaredSchedules declared, ScheduledJobs jobs) {
        return new StoredSchedules(database, types, declared, jobs);
    }
}
