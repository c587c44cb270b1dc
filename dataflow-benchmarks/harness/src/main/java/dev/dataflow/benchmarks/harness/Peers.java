package dev.dataflow.benchmarks.harness;

import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Starts the other libraries. Their tuning is in their own modules, but for what a URL or a property sets. */
final class Peers {
    private Peers() {}

    /** With a thread for each half of the file, which is cut beforehand. */
    static Contestant springBatchOnTwoThreads() {
        Contestant batch = springBatch();
        return new Contestant(batch.name(), batch.role(), batch.step(), batch.install(), (arena, options) -> {
            Map<String, String> halves = new HashMap<>(options);
            halves.put(
                    "from", String.join(",", Inputs.halves(Objects.requireNonNull(options.get("from")), arena.rows)));
            return batch.turn().take(arena, halves);
        });
    }

    static Contestant springBatch(String... more) {
        Contestant.Install schema = arena -> arena.setUp(
                App.SPRING_BATCH,
                "--work.from=none",
                "--spring.batch.job.enabled=false",
                "--spring.batch.jdbc.initialize-schema=always");
        return new Contestant("spring-batch", Contestant.Role.PEER, Edit.NONE, schema, (arena, options) -> {
            List<String> arguments =
                    new ArrayList<>(List.of("--spring.main.banner-mode=off", "--logging.level.root=error"));
            options.forEach((name, value) -> arguments.add("--work.%s=%s".formatted(name, value)));
            arguments.addAll(List.of(more));
            Duration process = arena.time(App.SPRING_BATCH, batching(arena.database), arguments);
            Duration job = arena.database.query(
                    "SELECT START_TIME, END_TIME FROM BATCH_JOB_EXECUTION ORDER BY JOB_EXECUTION_ID DESC LIMIT 1",
                    row -> {
                        row.next();
                        return Duration.between(
                                row.getTimestamp(1).toInstant(),
                                row.getTimestamp(2).toInstant());
                    });
            return new Timing(job, process);
        });
    }

    /** Its job is the statement, by its own timer. Like the product, it finds the file's dialect and columns itself, and keeps the order. */
    static Contestant duckDb() {
        return new Contestant(
                "duckdb", Contestant.Role.PEER, Edit.NONE, Contestant.Install.NOTHING, (arena, options) -> {
                    String from = String.valueOf(options.get("from")).replace("'", "''");
                    String source = from.endsWith(".csv") ? "read_csv('%s', all_varchar = true)" : "read_ndjson('%s')";
                    String copy = "COPY (FROM %s) TO '%s'"
                            .formatted(
                                    source.formatted(from),
                                    String.valueOf(options.get("to")).replace("'", "''"));
                    Duration process = arena.time(List.of("duckdb", "-bail", "-c", ".timer on", "-c", copy), Map.of());
                    String seconds = Files.readString(arena.output).replaceFirst("(?s).*real ([\\d.]+).*", "$1");
                    return new Timing(Duration.parse("PT" + seconds + "S"), process);
                });
    }

    static Contestant dbScheduler() {
        return new Contestant(
                "db-scheduler", Contestant.Role.PEER, Edit.NONE, Contestant.Install.NOTHING, (arena, options) -> {
                    arena.database.execute("""
                    DROP TABLE IF EXISTS scheduled_tasks, history;
                    CREATE TABLE history (id BIGINT PRIMARY KEY, started_at BIGINT, ended_at BIGINT);
                    CREATE TABLE scheduled_tasks (
                        task_name TEXT, task_instance TEXT, task_data BYTEA, execution_time TIMESTAMPTZ NOT NULL,
                        picked BOOLEAN NOT NULL, picked_by TEXT, last_success TIMESTAMPTZ, last_failure TIMESTAMPTZ,
                        consecutive_failures INT, last_heartbeat TIMESTAMPTZ, version BIGINT NOT NULL, priority SMALLINT,
                        PRIMARY KEY (task_name, task_instance));
                    CREATE INDEX ON scheduled_tasks (execution_time);
                    CREATE INDEX ON scheduled_tasks (last_heartbeat);
                    INSERT INTO scheduled_tasks (task_name, task_instance, execution_time, picked, version)
                        SELECT 'write-event', n, now(), FALSE, 1 FROM generate_series(1, %d) n;
                    ANALYZE scheduled_tasks""".formatted(arena.rows));
                    Duration process =
                            arena.time(App.DB_SCHEDULER, batching(arena.database), List.of(Long.toString(arena.rows)));
                    return new Timing(Duration.ofMillis(arena.database.number(ManyJobs.SPAN)), process);
                });
    }

    /** MariaDB's driver sends a batch of inserts in bulk by default. */
    private static String batching(Database database) {
        return database.server == Server.POSTGRES
                ? database.url + (database.url.contains("?") ? "&" : "?") + "reWriteBatchedInserts=true"
                : database.url;
    }
}
