package dev.dataflow.autoconfigure;

import dev.dataflow.DataflowType;
import dev.dataflow.job.Jobs;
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
import dev.dataflow.runtime.internal.schedule.CatchUpLimits;
import dev.dataflow.runtime.internal.service.HistoryPurger;
import dev.dataflow.runtime.internal.service.JobServices;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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

/** Wires the job store and the workers. */
@AutoConfiguration
@EnableConfigurationProperties(DataflowProperties.class)
public final class DataflowAutoConfiguration {
    private static final String DATABASE = "dataflowDatabase";

    @Bean
    DataflowTypes dataflowTypes(ObjectProvider<DataflowType<?>> types, Environment environment) {
        return DataflowTypes.of(types.stream().toList(), name -> secret(name, environment) != null);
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
    SmartInitializingSingleton dataflowSchemaCheck(ObjectProvider<StoreDatabase> database, Environment environment) {
        return () -> {
            // A command sees to the schema only if it comes to use the store.
            if (!environment.containsProperty("dataflow.command")) {
                database.getObject().prepare();
            }
        };
    }

    @Bean
    @ConditionalOnMissingBean
    Schema dataflowSchema(StoreDatabase database, Migrations migrations) {
        return migrations.scriptsFor(database);
    }

    @Bean
    WorkerContext dataflowWorkerContext(
            StoreDatabase database,
            ObjectProvider<DataflowTypes> types,
            DataflowProperties properties,
            Environment environment,
            ApplicationEventPublisher events,
            ObjectProvider<AttemptWatcher> watcher) {
        return new WorkerContext(
                database,
                SingletonSupplier.<DataflowTypes>of(types::getObject)::obtain,
                properties.workerSettings(),
                name -> secret(name, environment),
                event -> events.publishEvent(new PublishedJobEvent(events, event)),
                SingletonSupplier.<AttemptWatcher>of(() -> watcher.getIfAvailable(() -> AttemptWatcher.NONE))::obtain);
    }

    @Bean
    JobServices dataflowServices(
            WorkerContext context,
            ObjectProvider<ScheduleDeclaration.Source> sources,
            ObjectProvider<CatchUpLimits> catchUp,
            ObjectProvider<Duty> duties,
            ObjectProvider<JobMessenger> messenger) {
        return new JobServices(
                context,
                () -> sources.orderedStream()
                        .flatMap(source -> source.declarations().stream())
                        .toList(),
                () -> catchUp.getIfAvailable(() -> CatchUpLimits.DEFAULT),
                () -> duties.orderedStream().toList(),
                messenger.getIfAvailable());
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
    Watermarks dataflowWatermarks(JobServices services) {
        return services.watermarks();
    }

    @Bean
    @ConditionalOnProperty("dataflow.history.retention")
    HistoryPurger dataflowHistoryPurger(StoreDatabase database, DataflowProperties properties) {
        return new HistoryPurger(
                database, Objects.requireNonNull(properties.history().retention()));
    }
}
