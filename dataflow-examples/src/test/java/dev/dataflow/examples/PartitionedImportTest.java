package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dataflow.Rejection;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.testing.TestDatabase.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** For the full size: {@code -Dpartitions.rows=5000000}. */
class PartitionedImportTest {
    private static final int ROWS = Integer.getInteger("partitions.rows", 240_000);

    @TempDir
    Path folder;

    @Test
    void eightPartitionsOverThreeWorkersHoldEachRowOnceThoughOneIsKilled() throws Exception {
        try (Deployment app = new Deployment(Kind.POSTGRES, folder)) {
            importWhileOneWorkerIsKilled(app, Orders.write(folder, ROWS));
        }
    }

    /** @param settings further arguments for the workers */
    static void importWhileOneWorkerIsKilled(Deployment app, Orders orders, String... settings) throws Exception {
        // A row in the middle of each partition waits for a lock, so the kill finds work both committed and open.
        app.database.execute(
                Orders.TABLE,
                "CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS"
                        + " 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NULL; END'",
                "CREATE TRIGGER gate AFTER INSERT ON orders FOR EACH ROW WHEN (NEW.id %% %d = %d) EXECUTE FUNCTION gate()"
                        .formatted(orders.rows() / 8, orders.rows() / 8 * 3 / 4));
        Jobs jobs = app.bean(Jobs.class);
        List<Deployment.Running> workers = new ArrayList<>();
        long id;
        Job victim;
        try (Connection gate = app.database.getConnection();
                Statement statement = gate.createStatement()) {
            statement.execute("SELECT pg_advisory_lock(1)");
            id = jobs.add(JobRequest.of(
                    "import", PlainJson.write(Map.of("from", orders.file(), "table", "orders", "partitions", 8))));
            for (int i = 0; i < 3; i++) {
                workers.add(app.start(Stream.concat(
                                Stream.of("worker", "--concurrency", "1", "--dataflow.worker.lease=3s"),
                                Stream.of(settings))
                        .toArray(String[]::new)));
            }
            JobQuery running = JobQuery.newest().withParentId(id).withStatus(Job.Status.RUNNING);
            until(() -> jobs.list(running).stream()
                            .filter(it -> it.counts().written() > 0)
                            .count()
                    == 3);
            victim = jobs.list(running).get(0);
            workers.stream()
                    .map(Deployment.Running::process)
                    .filter(process -> victim.worker().contains(":" + process.pid() + ":"))
                    .findFirst()
                    .orElseThrow()
                    .destroyForcibly()
                    .waitFor();
            statement.execute("SELECT pg_advisory_unlock(1)");
        }
        until(() -> jobs.get(id).status().hasEnded());

        orders.assertEachIsStoredOnce(app.database, app.job("" + id));
        assertThat(jobs.get(victim.id()).attempt()).isGreaterThan(1);
        assertThat(app.here("job:list", "--parent-id", "" + id, "--json")
                        .expect(0)
                        .array())
                .hasSize(8)
                .allMatch(partition -> partition.get("status").equals("COMPLETED"));
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
    void theRejectionsOfAllPartitionsAreOneJobsAndTheTableIsCreatedOnce(Kind kind) throws Exception {
        try (Deployment app = new Deployment(kind, folder)) {
            StringBuilder text = new StringBuilder("Orders of March\r\n\r\nid,note\r\n");
            for (int id = 1; id <= 400; id++) {
                text.append(id).append(id % 150 == 0 ? ",\"a\r\nb\",surplus\r\n" : ",\"a\r\nb\"\r\n");
            }
            Path file = Files.writeString(folder.resolve("in.csv"), text);
            List<String> command = List.of(
                    "execute", "import", "-o", "from=" + file, "-o", "table=notes", "-o", "partitions=4", "--json");

            assertThat(run(app, command, "-o", "key=id").expect(2).err()).contains("uniqueKeys");
            Ended ended = run(app, command, "-o", "create=true", "-o", "key=id", "-o", "uniqueKeys=true")
                    .expect(3);

            assertThat(ended.object()).containsEntry("written", 398).containsEntry("rejected", 2);
            Jobs jobs = app.bean(Jobs.class);
            long id = Long.parseLong(ended.id());
            assertThat(jobs.list(JobQuery.newest().withParentId(id))).hasSize(4);
            assertThat(jobs.rejections(id)).extracting(Rejection::line).containsExactly(302L, 602L);
            assertThat(jobs.rejections(id)).extracting(Rejection::position).containsExactly(150L, 300L);
            assertThat(jobs.rejectionSummary(id).groups()).singleElement().matches(group -> group.count() == 2);
            Path export = folder.resolve("rejected.csv");
            assertThat(jobs.exportRejections(id, export)).isEqualTo(2);
            assertThat(jobs.replay(id).counts().rejected()).isEqualTo(2);
            Files.writeString(export, Files.readString(export).replace("\"[\"\"surplus\"\"]\"", ""));
            assertThat(jobs.replay(id, export).counts().written()).isEqualTo(2);
            assertThat(app.database.count("notes")).isEqualTo(400);
        }
    }

    private static Ended run(Deployment app, List<String> command, String... more) {
        return app.here(Stream.concat(command.stream(), Stream.of(more)).toArray(String[]::new));
    }

    private static void until(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(50)).atMost(Deployment.PATIENCE).until(condition);
    }
}
