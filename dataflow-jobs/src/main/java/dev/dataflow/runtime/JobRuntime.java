package dev.dataflow.runtime;

import dev.dataflow.DataflowType;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Schedules;
import dev.dataflow.job.Watermarks;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.runtime.internal.database.Migrations;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.TableNames;
import dev.dataflow.runtime.internal.schedule.CatchUpLimits;
import dev.dataflow.runtime.internal.service.JobServices;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import dev.dataflow.runtime.internal.worker.WorkerSettings;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Durable jobs and schedules for a program that has no Spring application context.
 *
 * <p>The job tables are created or updated on first use. Any number of processes may share them, also with
 * applications that use the starter. Close the runtime before its data source.
 */
public final class JobRuntime implements AutoCloseable {
    private final JobServices services;
    private final Schedules schedules;

    private JobRuntime(JobServices services) {
        this.services = services;
        this.schedules = services.schedules();
    }

    /** @param dataSource holds the job tables, and is what {@link JobContext#dataSource} gives */
    public static Builder on(DataSource dataSource) {
        return new Builder(dataSource);
    }

    /** Queues, runs and shows jobs. Nothing runs until {@link Jobs#execute}, {@link Jobs#runPending} or {@link Jobs#work} is called. */
    public Jobs jobs() {
        return services.jobs();
    }

    public Schedules schedules() {
        return schedules;
    }

    public Watermarks watermarks() {
        return services.watermarks();
    }

    /** Asks every running job to stop, and waits until each has gone back to the queue or has ended. */
    @Override
    public void close() {
        services.workers().close();
    }

    /** Sets a runtime up. Each setting has the default of the starter's property of the same name. */
    public static final class Builder {
        private final DataSource dataSource;
        private final List<DataflowType<?>> types = new ArrayList<>();
        private final List<ScheduleDeclaration> declarations = new ArrayList<>();
        private Function<String, @Nullable String> secrets = name -> null;
        private final Map<Class<?>, Object> beans = new HashMap<>();
        private Consumer<JobEvent> listener = event -> {};
        private TableNames tables = TableNames.DEFAULT;
        private @Nullable Clock clock;
        private int concurrency = 3;
        private Duration lease = Duration.ofSeconds(30);
        private Duration poll = Duration.ofSeconds(1);
        private boolean listen = true;
        private Duration shutdownWait = Duration.ofSeconds(10);

        private Builder(DataSource dataSource) {
            this.dataSource = Objects.requireNonNull(dataSource, "dataSource");
        }

        /** Adds types of jobs, with the schedules of their {@link Recurring} annotations. */
        public Builder types(DataflowType<?>... more) {
            for (DataflowType<?> type : more) {
                types.add(type);
                declarations.addAll(ScheduleDeclaration.on(type));
            }
            return this;
        }

        /** Declares a schedule. Its name ties it to the stored one, so that a second start adds none. */
        public Builder schedule(String name, ScheduleRequest request) {
            declarations.add(new ScheduleDeclaration(name, request, ScheduleDeclaration.Start.AT_FIRST_SLOT));
            return this;
        }

        /** @param byName gives the value of a {@link Secret}, or null if there is none: {@code System::getenv}, say */
        public Builder secrets(Function<String, @Nullable String> byName) {
            secrets = byName;
            return this;
        }

        /** Sets what {@link JobContext#bean} gives for a type, such as the {@code jakarta.validation.Validator} to use. */
        public <B> Builder bean(Class<B> type, B bean) {
            beans.put(type, bean);
            return this;
        }

        /** Adds a listener, which hears of the jobs that this runtime runs or recovers, on the workers' threads. */
        public Builder onEvent(Consumer<JobEvent> added) {
            listener = listener.andThen(added);
            return this;
        }

        /** Where the job tables are. A null schema is the connection's own. */
        public Builder tables(@Nullable String schema, String prefix) {
            tables = new TableNames(schema, prefix);
            return this;
        }

        /** How many jobs a worker runs at a time. */
        public Builder concurrency(int jobs) {
            concurrency = jobs;
            return this;
        }

        /** How long a silent worker keeps its jobs, and so how soon those of a killed process go on. */
        public Builder lease(Duration time) {
            lease = time;
            return this;
        }

        /** How often an idle worker looks for jobs. */
        public Builder poll(Duration interval) {
            poll = interval;
            return this;
        }

        /** Whether a worker on PostgreSQL also wakes on notification. Turn it off behind a transaction pooler. */
        public Builder listen(boolean on) {
            listen = on;
            return this;
        }

        /** How long {@link JobRuntime#close} lets a job go on that could not be run again. */
        public Builder shutdownWait(Duration time) {
            shutdownWait = time;
            return this;
        }

        /**
         * For tests: the clock for slots, retries, timeouts and leases, in place of the database's. Processes whose clocks
         * differ would take over each other's live jobs.
         */
        public Builder clock(Clock replacement) {
            clock = replacement;
            return this;
        }

        /** @throws DataflowException if a type, a schedule or a setting is wrong; the database is not touched yet */
        public JobRuntime build() {
            DataflowTypes known = DataflowTypes.of(types, name -> secrets.apply(name) != null);
            WorkerContext context = new WorkerContext(
                    new StoreDatabase(dataSource, tables, new Migrations(List.of(SchemaPart.JOBS))::update, clock),
                    () -> known,
                    new WorkerSettings(concurrency, lease, poll, listen, shutdownWait, "dataflow"),
                    secrets,
                    listener,
                    () -> AttemptWatcher.NONE,
                    Map.copyOf(beans)::get);
            return new JobRuntime(
                    new JobServices(context, () -> declarations, () -> CatchUpLimits.DEFAULT, List::of, null));
        }
    }
}
