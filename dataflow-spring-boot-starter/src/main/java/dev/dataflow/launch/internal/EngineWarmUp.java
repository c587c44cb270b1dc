package dev.dataflow.launch.internal;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import dev.dataflow.job.internal.DataflowTypes;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;

/**
 * Has the JVM load and link what a job will need while Spring starts the application, which it does on one core. It works in memory,
 * and connects to nothing.
 */
final class EngineWarmUp {
    private static final String OPTIONS = "{\"id\": 1, \"name\": \"a\", \"price\": 1.5, \"day\": \"2030-01-31\"}";
    private static final byte[] FILE = "id,name,price,day\n1,a,1.5,2030-01-31\n".getBytes(StandardCharsets.UTF_8);

    private EngineWarmUp() {}

    record Sample(long id, String name, BigDecimal price, LocalDate day) {}

    private static final class Copy implements DataflowType<Sample> {
        @Override
        public Dataflow build(Sample options, JobContext job) {
            return copy();
        }
    }

    static void start(ClassLoader loader) {
        Thread thread = new Thread(() -> run(new ClassPreloader(loader)), "dataflow-warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    /** Goes in the order in which a command needs them. Returns whether it found every class that it names. */
    static boolean run(ClassPreloader classes) {
        DataflowTypes.of(List.of(new Copy())).all().get(0).canonical(OPTIONS);
        boolean pool = classes.load(
                "com.zaxxer.hikari.",
                "pool.HikariPool",
                "pool.HikariProxyConnection",
                "pool.HikariProxyPreparedStatement",
                "pool.HikariProxyResultSet",
                "pool.HikariProxyDatabaseMetaData");
        boolean driver = classes.load(
                "org.postgresql.",
                "PGProperty",
                "core.v3.ConnectionFactoryImpl",
                "core.v3.QueryExecutorImpl",
                "core.Parser",
                "jdbc.PgConnection",
                "jdbc.TypeInfoCache",
                "jdbc.PgPreparedStatement",
                "jdbc.PgResultSet",
                "jdbc.PgDatabaseMetaData",
                "jdbc.ArrayEncoding");
        boolean store = classes.load(
                "dev.dataflow.runtime.internal.",
                "service.StoredJobs",
                "worker.ForegroundExecution",
                "attempt.JobFinisher",
                "attempt.AttemptOutcome",
                "store.JobStore",
                "store.JobQueue",
                "store.AttemptStore");
        copy().run();
        boolean load = classes.load(
                "dev.dataflow.jdbc.internal.", "load.TableWriter", "load.SecondConnection", "load.TypedRows");
        return pool
                && store
                && load
                && driver
                && classes.load(
                        "dev.dataflow.jdbc.internal.postgres.",
                        "PostgresDialect",
                        "PostgresCatalog",
                        "PostgresColumns",
                        "PostgresTypes",
                        "PostgresBinary",
                        "CopyIntoTable");
    }

    private static Dataflow copy() {
        return DataflowBuilder.from(
                        Csv.read(FileSource.of("warm-up.csv", new ByteArrayInputStream(FILE)), Sample.class))
                .writer(Csv.write(FileTarget.of("warm-up.csv", OutputStream.nullOutputStream())))
                .build();
    }
}
