package dev.dataflow.examples;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dataflow.job.Job;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.Jobs;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestDatabase.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kills, freezes and stops real processes. For the full size: {@code -Dcrash.rows=1000000 -Dcrash.kills=20}. */
@DisabledOnOs(OS.WINDOWS)
class CrashTest {
    private static final int ROWS = Integer.getInteger("crash.rows", 60_000);
    private static final int KILLS = Integer.getInteger("crash.kills", 2);
    private static final String TYPE = System.getProperty("crash.type", "gated-import");
    private static final String SHORT_LEASE = "--dataflow.worker.lease=1s";
    private static final int KILLED = 128 + 9;

    @TempDir
    Path folder;

    /** With a key, batches are written on two connections, and a repeated row would show as a rejection. */
    @ParameterizedTest
    @CsvSource({"POSTGRES, false", "MARIADB, false", "MARIADB, true"})
    void aLoadKilledAtRandomMomentsHoldsEachRowOnce(Kind kind, boolean keyed) throws Exception {
        try (Deployment app = new Deployment(kind, folder)) {
            Orders orders = Orders.write(folder, ROWS);
            String id = queue(app, TYPE, orders);
            if (keyed) {
                app.database.execute("ALTER TABLE orders ADD PRIMARY KEY (id)");
            }

            killAndResume(app, id);

            orders.assertEachIsStoredOnce(app.database, app.job(id));
            assertThat(app.job(id)).containsEntry("attempt", KILLS + 1).containsEntry("guarantee", "EXACTLY_ONCE");
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES", "MARIADB", "SQLITE"})
    void anApplicationTableGetsItsIdsInTheFilesOrderAcrossKills(Kind kind) throws Exception {
        try (Deployment app = new Deployment(kind, folder)) {
            String id = queue(app, TYPE, Orders.write(folder, ROWS));
            String generated = switch (kind) {
                case POSTGRES -> "bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY";
                case MARIADB -> "bigint AUTO_INCREMENT PRIMARY KEY";
                default -> "integer PRIMARY KEY";
            };
            app.database.execute(
                    "DROP TABLE orders",
                    "CREATE TABLE amounts (amount decimal(10, 2) PRIMARY KEY)",
                    IntStream.range(10, 1000)
                            .mapToObj("(%d.25)"::formatted)
                            .collect(joining(",", "INSERT INTO amounts VALUES ", "")),
                    """
                CREATE TABLE orders (own_id %s, id bigint NOT NULL UNIQUE, customer varchar(40), amount decimal(10, 2) CHECK (amount > 10),
                    created_at timestamp DEFAULT CURRENT_TIMESTAMP, FOREIGN KEY (amount) REFERENCES amounts (amount))""".formatted(generated),
                    "CREATE INDEX by_amount ON orders (amount)");
            if (kind == Kind.POSTGRES) {
                // So that there, the foreign key is what refuses the first ten of each thousand.
                app.database.execute("ALTER TABLE orders DROP CONSTRAINT orders_amount_check");
            }

            killAndResume(app, id);

            int broken = ROWS / 100;
            assertThat(app.job(id))
                    .containsEntry("status", "COMPLETED")
                    .containsEntry("attempt", KILLS + 1)
                    .containsEntry("written", ROWS - broken)
                    .containsEntry("rejected", broken);
            assertThat(app.database.count("orders WHERE id % 1000 >= 10")).isEqualTo(ROWS - broken);
            assertThat(
                            app.database.query(
                                    "SELECT count(*), count(DISTINCT item_position) FROM dataflow_rejection WHERE item_position % 1000 < 10"))
                    .containsExactly(List.of("" + broken, "" + broken));
            assertThat(app.database.count(
                            "(SELECT own_id - lag(own_id) OVER (ORDER BY id) AS step FROM orders) s WHERE step < 0"))
                    .isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, step", "POSTGRES, transaction", "MARIADB, step", "MARIADB, transaction", "SQLITE, step"})
    void aFrozenWorkerCommitsNothingOnceAnotherHasTakenOver(Kind kind, String place) throws Exception {
        try (Deployment app = new Deployment(kind, folder)) {
            Orders orders = Orders.write(folder, 5_000);
            String id = queue(app, "gated-import", orders);
            Path gate = folder.resolve("gate");
            Deployment.Running frozen =
                    app.start("run-pending", SHORT_LEASE, "--gate.at=" + place, "--gate.file=" + gate);
            until(() -> Files.exists(gate));
            freeze(frozen, app.database);
            assertThat(app.database.count("orders")).isBetween(1L, 1_999L);

            runPendingUntilEnded(app, id);
            Map<String, Object> takenOver = app.job(id);
            Files.delete(gate);
            frozen.signal("CONT");
            frozen.end();

            orders.assertEachIsStoredOnce(app.database, takenOver);
            assertThat(app.job(id)).isEqualTo(takenOver).containsEntry("attempt", 2);
        }
    }

    @Test
    void sigtermHandsTheJobBackAtOnce() throws Exception {
        try (Deployment app = new Deployment(Kind.SQLITE, folder)) {
            Orders orders = Orders.write(folder, 200_000);
            String id = queue(app, "gated-import", orders);
            Deployment.Running worker = app.start("worker");
            until(() -> written(app, id) > 0);

            worker.signal("TERM");
            worker.end().expect(128 + 15);

            assertThat(app.job(id)).containsEntry("status", "PENDING").containsEntry("written", (int)
                    app.database.count("orders"));
            app.here("run-pending").expect(0);
            orders.assertEachIsStoredOnce(app.database, app.job(id));
        }
    }

    @Test
    void anInterruptedExecuteStillPrintsItsJob() throws Exception {
        try (Deployment app = new Deployment(Kind.SQLITE, folder)) {
            Jobs jobs = app.bean(Jobs.class);
            JobQuery running = JobQuery.newest().withStatus(Job.Status.RUNNING);
            Deployment.Running execute = app.start("execute", "noop", "-o", "sleep=10m", "--json");
            until(() -> jobs.last(running).isPresent());

            execute.signal("TERM");

            Ended ended = execute.end();
            assertThat(ended.code()).isNotZero();
            assertThat(ended.object()).containsEntry("status", "PENDING");
            assertThat(ended.err()).contains("back in the queue");
        }
    }

    @Test
    void aKilledExportLeavesTheOldFileWhole() throws Exception {
        try (Deployment app = new Deployment(Kind.SQLITE, folder)) {
            Path exports = Files.createDirectory(folder.resolve("exports"));
            Path file = Files.writeString(exports.resolve("numbers.csv"), "n\nold\n");
            String endless = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT n FROM c";
            Deployment.Running export = app.start("execute", "export", "-o", "query=" + endless, "-o", "to=" + file);
            until(() -> Arrays.stream(exports.toFile().listFiles()).anyMatch(part -> part.length() > 100_000));

            export.process().destroyForcibly();

            export.end().expect(KILLED);
            assertThat(file).hasContent("n\nold\n");
        }
    }

    private static String queue(Deployment app, String type, Orders orders) {
        app.database.execute(Orders.TABLE);
        Ended added = app.here("job:add", type, "-o", "from=" + orders.file(), "-o", "table=orders", "--json");
        return ((List<?>) added.expect(0).object().get("ids")).get(0).toString();
    }

    private static void killAndResume(Deployment app, String id) throws Exception {
        Random random = new Random(Long.getLong("crash.seed", 1));
        int kills = 0;
        while (kills < KILLS) {
            long before = written(app, id);
            Deployment.Running run = app.start("run-pending", SHORT_LEASE);
            until(() -> written(app, id) > before || !run.process().isAlive());
            run.process().waitFor(random.nextInt(40_000), TimeUnit.MICROSECONDS);
            run.process().destroyForcibly();
            // One that starts before the last one's lease has run out finds nothing to do.
            kills += run.end().code() == KILLED ? 1 : 0;
            assertThat(app.job(id)).containsEntry("status", "RUNNING");
        }
        runPendingUntilEnded(app, id);
    }

    private static long written(Deployment app, String id) {
        return app.bean(Jobs.class).get(Long.parseLong(id)).counts().written();
    }

    private static void runPendingUntilEnded(Deployment app, String id) {
        await().atMost(Deployment.PATIENCE).until(() -> {
            Ended run = app.here("run-pending");
            Job job = app.bean(Jobs.class).get(Long.parseLong(id));
            run.expect(job.status().hasEnded() && job.counts().rejected() > 0 ? 3 : 0);
            return job.status().hasEnded();
        });
    }

    /** SQLite has one writer at a time, so nobody can take over from a process that is frozen in a heartbeat. */
    private static void freeze(Deployment.Running worker, TestDatabase database) throws Exception {
        worker.signal("STOP");
        while (database.kind() == Kind.SQLITE && isLocked(database)) {
            worker.signal("CONT");
            worker.signal("STOP");
        }
    }

    private static boolean isLocked(TestDatabase database) {
        try {
            database.execute("BEGIN IMMEDIATE", "ROLLBACK");
            return false;
        } catch (IllegalStateException e) {
            return true;
        }
    }

    private static void until(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(5)).atMost(Deployment.PATIENCE).until(condition);
    }
}
