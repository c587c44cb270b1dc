package dev.dataflow.autoconfigure;

import dev.dataflow.runtime.internal.database.TableNames;
import dev.dataflow.runtime.internal.worker.WorkerSettings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The job store and the workers.
 *
 * @param connection the name of the DataSource bean that holds the job tables; by default the only or primary one
 */
@ConfigurationProperties("dataflow")
record DataflowProperties(
        @Nullable String connection,
        @DefaultValue Schema schema,
        @DefaultValue Worker worker,
        @DefaultValue History history,
        @DefaultValue Log log,
        @DefaultValue Types types) {

    enum Mode {
        UPDATE,
        VALIDATE
    }

    /**
     * @param mode whether the job tables are created and updated at start, or only checked
     * @param name the database schema that holds them; by default the connection's own
     * @param tablePrefix what their names begin with
     */
    record Schema(
            @DefaultValue("update") Mode mode,
            @Nullable String name,
            @DefaultValue("dataflow_") String tablePrefix) {}

    /**
     * @param enabled whether a worker runs inside the application
     * @param concurrency how many jobs a worker runs at a time
     * @param lease how long a silent worker keeps its jobs
     * @param poll how often an idle worker looks for jobs
     * @param listen whether a worker on PostgreSQL also wakes on notification
     * @param shutdownWait how long a shutdown lets a job go on that could not be run again
     */
    record Worker(
            @DefaultValue("false") boolean enabled,
            @DefaultValue("3") int concurrency,
            @DefaultValue("30s") Duration lease,
            @DefaultValue("1s") Duration poll,
            @DefaultValue("true") boolean listen,
            @DefaultValue("10s") Duration shutdownWait) {}

    /** @param retention how long workers keep jobs that have ended; by default for ever */
    record History(@DurationUnit(ChronoUnit.DAYS) @Nullable Duration retention) {}

    /** @param name the logger under which jobs log */
    record Log(@DefaultValue("dataflow") String name) {}

    /** @param builtIn the built-in types that are on, of import, export and convert */
    record Types(@DefaultValue List<String> builtIn) {}

    TableNames tableNames() {
        return new TableNames(schema.name == null || schema.name.isBlank() ? null : schema.name, schema.tablePrefix);
    }

    WorkerSettings workerSettings() {
        return new WorkerSettings(
                worker.concurrency, worker.lease, worker.poll, worker.listen, worker.shutdownWait, log.name);
    }
}
