package dev.dataflow.autoconfigure;

import dev.dataflow.DataflowType;
import dev.dataflow.job.BuiltInType;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.Schedules;
import dev.dataflow.job.Schema;
import dev.dataflow.job.Watermarks;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.runtime.AttemptWatcher;
import dev.dataflow.runtime.Duty;
import dev.dataflow.runtime.JobMessenger;
import dev.dataflow.runtime.ScheduleDeclaration;
import dev.dataflow.runtime.SchemaPart;
import dev.dataflow.runtime.internal.database.Migrations;
import dev.dataflow.runtime.internal.database.StoreAccess;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.schedule.StoredSchedules;
import dev.dataflow.runtime.internal.service.HistoryPurger;
import dev.dataflow.runtime.internal.service.JobServices;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/** Wires the job store, the schedules and the workers. */
@AutoConfiguration
@EnableConfigurationProperties({DataflowProperties.class, DataflowScheduleProperties.class})
public final class DataflowAutoConfiguration {
    private static final String DATABASE = "dataflowDatabase";

    @Bean
    DataflowTypes dataflowTypes(
            ObjectProvider<DataflowType<?>> own,
            ObjectProvider<BuiltInType> offered,
            DataflowProperties properties,
            Environment environment) {
        return DataflowTypes.of(
                DataflowTypes.withBuiltIn(
                        own.stream().toList(), properties.types().builtIn(), offered),
                name -> secret(name, environment) != null);
    }

    private static @Nullable String secret(String name, Environment environment) {
        return Binder.get(environment)
                .bind(ConfigurationPropertyName.adapt("dataflow.secrets." + name, '.'), Bindable.of(String.class))
                .orElse(null);
    }

    @Bean
    Migrations dataflowMigrations(ObjectProvider<SchemaPart> parts) {
        return new Migrations(
                Stream.concat(Stream.of(SchemaPart.JOBS), parts.orderedStream()).toList());
    }

    @Bean(DATABASE)
    @DependsOnDatabaseInitialization
    StoreDatabase dataflowDatabase(
            ConfigurableListableBeanFactory beans,
            DataflowProperties properties,
            Migrations migrations,
            Environment environment) {
        Consumer<StoreDatabase> check = database -> InMemoryStoreCheck.check(database, environment);
        return new StoreDatabase(
                StoreDataSource.choose(beans, properties.connection(), DATABASE),
                properties.tableNames(),
                check.andThen(
                        properties.schema().mode() == DataflowProperties.Mode.UPDATE
                                ? migrations::update
                                : migrations::validate));
    }

    @Bean
    @Lazy
    StoreAccess dataflowStoreAccess(
            StoreDatabase database, ObjectProvider<SchemaPart> parts, DataflowProperties properties) {
        boolean update = properties.schema().mode() == DataflowProperties.Mode.UPDATE;
        return new StoreAccess(database, parts.stream().toList(), update ? Migrations::update : Migrations::validate);
    }

    @Bean
    SmartInitializingSingleton dataflowStorePreparation(BeanFactory beans, Environment environment) {
        return () -> {
            // A command sees to the schema and the declared schedules only if it comes to use them.
            if (!environment.containsProperty("dataflow.command")) {
                StoredSchedules schedules = beans.getBean(JobServices.class).schedules();
                beans.getBean(StoreDatabase.class).prepare();
                schedules.reconcile();
            }
        };
    }

    @Bean
    @ConditionalOnMissingBean
    Schema dataflowSchema(StoreDatabase database, Migrations migrations) {
        return migrations.scriptsFor(database);
    }

    @Bean
    JobServices dataflowServices(
            StoreDatabase database,
            BeanFactory beans,
            DataflowProperties properties,
            Environment environment,
            ApplicationEventPublisher events) {
        WorkerContext context = new WorkerContext(
                database,
                SingletonSupplier.<DataflowTypes>of(() -> beans.getBean(DataflowTypes.class))::obtain,
                properties.workerSettings(),
                name -> secret(name, environment),
                event -> events.publishEvent(new PublishedJobEvent(events, event)),
                SingletonSupplier.<AttemptWatcher>of(() ->
                        beans.getBeanProvider(AttemptWatcher.class).getIfAvailable(() -> AttemptWatcher.NONE))::obtain,
                type -> beans.getBeanProvider(type).getIfAvailable());
        return new JobServices(
                context,
                () -> declarations(beans),
                () -> beans.getBean(DataflowScheduleProperties.class).catchUp(),
                () -> beans.getBeanProvider(Duty.class).orderedStream().toList(),
                beans.getBeanProvider(JobMessenger.class).getIfAvailable());
    }

    private static List<ScheduleDeclaration> declarations(BeanFactory beans) {
        List<ScheduleDeclaration> all =
                new ArrayList<>(beans.getBean(DataflowScheduleProperties.class).declarations());
        beans.getBeanProvider(DataflowType.class).forEach(type -> all.addAll(ScheduleDeclaration.on(type)));
        beans.getBeanProvider(ScheduleDeclaration.Source.class).forEach(source -> all.addAll(source.declarations()));
        return all;
    }

    @Bean
    WorkerLifecycle dataflowWorkerLifecycle(JobServices services, DataflowProperties properties) {
        return new WorkerLifecycle(services.workers(), properties.worker().enabled());
    }

    @Bean
    @ConditionalOnMissingBean
    @DependsOn("dataflowWorkerLifecycle")
    Jobs dataflowJobs(JobServices services) {
        return services.jobs();
    }

    @Bean
    @ConditionalOnMissingBean
    Schedules dataflowSchedules(JobServices services) {
        return services.schedules();
    }

    @Bean
    @ConditionalOnMissingBean
    Watermarks dataflowWatermarks(JobServices services) {
        return services.watermarks();
    }

    @Bean
    @ConditionalOnProperty("dataflow.history.retention")
    HistoryPurger dataflowHistoryPurger(JobServices services, DataflowProperties properties) {
        return new HistoryPurger(
                services::jobs, Objects.requireNonNull(properties.history().retention()));
    }
}
