package dev.dataflow.rabbit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.JobRequest;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.store.JobLease;
import dev.dataflow.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PgBouncerTest {
    private static final int ROWS = 3_000;

    @TempDir
    private Path folder;

    @Test
    void theSchemaTheQueueAndTheWritersWorkInTransactionMode() throws Exception {
        List<Map<String, Integer>> rows = IntStream.range(0, ROWS)
                .mapToObj(id -> Map.of("id", id, "n", id))
                .toList();
        App.Type[] types = {
            App.mark("mark"),
            new App.Type(
                    "insert",
                    job -> DataflowBuilder.from(rows)
                            .writer(Jdbc.insert(job.dataSource(), "source"))
                            .batchSize(500)
                            .build()),
            new App.Type(
                    "upsert",
                    job -> DataflowBuilder.from(Jdbc.read(job.dataSource(), "source"))
                            .writer(Jdbc.upsert(job.dataSource(), "upserted", "id"))
                            .batchSize(500)
                            .build()),
            new App.Type(
                    "orders",
                    job -> DataflowBuilder.from(
                                    IntStream.range(0, ROWS).mapToObj(n -> Map.of("code", n, "lines", List.of(n, n))))
                            .writer(Jdbc.insert(job.dataSource(), "orders")
                                    .lookingUp("source_id", "code", "n")
                                    .children("lines", "lines"))
                            .batchSize(500)
                            .build()),
            new App.Type(
                    "replace",
                    job -> DataflowBuilder.from(Jdbc.query(job.dataSource(), "SELECT * FROM source"))
                            .writer(Jdbc.replace(job.dataSource(), "replaced"))
                            .batchSize(500)
                            .build())
        };
        List<String> worker = List.of(App.WORKER, "dataflow.worker.poll=100ms", "dataflow.worker.listen=false");
        try (TestDatabase database = App.database();
                PgBouncer bouncer = new PgBouncer(database, folder);
                App first = new App(bouncer.url, worker, types);
                App second = new App(bouncer.url, worker, types)) {
            for (String table : List.of("source", "upserted", "replaced")) {
                database.execute("CREATE TABLE " + table + " (id int PRIMARY KEY, n int)");
            }
            database.execute(
                    "CREATE TABLE orders (id serial PRIMARY KEY, source_id int NOT NULL UNIQUE REFERENCES source)",
                    "CREATE TABLE lines (id serial PRIMARY KEY, order_id int REFERENCES orders, value int)");
            first.jobs.addAll(Collections.nCopies(60, JobRequest.of("mark")));
            for (String type : List.of("insert", "upsert", "upsert", "replace", "orders")) {
                assertThat(second.jobs.execute(JobRequest.of(type)).error())
                        .as(type)
                        .isNull();
            }
            App.until(() -> database.count("dataflow_job WHERE ended_at IS NULL") == 0);

            assertThat(Stream.of("marks", "upserted", "replaced").map(database::count))
                    .containsExactly(60L, (long) ROWS, (long) ROWS);
            assertThat(database.count("lines JOIN orders o ON o.id = order_id AND source_id = value"))
                    .isEqualTo(2L * ROWS);
            assertThat(
                            database.count(
                                    "pg_locks l JOIN pg_database d ON d.oid = l.database WHERE locktype = 'advisory' AND datname = current_database()"))
                    .isZero();
            assertThat(bouncer.log()).doesNotContain("WARNING");
        }
    }

    @Test
    void aFrozenWorkersTransactionIsEnded() throws Exception {
        try (TestDatabase database = App.database();
                PgBouncer bouncer = new PgBouncer(database, folder);
                App app = new App(bouncer.url, List.of(), App.mark("mark"))) {
            long id = app.add("mark");
            database.execute(
                    "UPDATE dataflow_job SET status = 'RUNNING', attempt = 1, worker = 'frozen', lease_until = 0");
            try (var frozen = app.context.getBean(StoreDatabase.class).lend(new JobLease(id, 1, "frozen").owner())) {
                frozen.sql().update("UPDATE {job} SET items_read = 0");

                assertThat(app.jobs.runPending().completed()).isEqualTo(1);
            }
            assertThat(database.count("marks")).isEqualTo(1);
        }
    }
}
