package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.dataflow.Counts;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.RowChange;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.Jobs;
import dev.dataflow.runtime.JobRuntime;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Kills a process at a random statement while it gathers, applies, approves and undoes a sync. For more: {@code -Dcrash.seed=2
 * -Dcrash.rounds=20}.
 */
@DisabledOnOs(OS.WINDOWS)
class SyncCrashTest {
    private static final int ROUNDS = Integer.getInteger("crash.rounds", 2);
    private static final int SKUS = 200;
    private static final String FIRST_GATHERING = "dataflow_stage_";
    private static final String FIRST_APPLYING = "SET status = 'APPLIED'";

    private final Random random = new Random(Long.getLong("crash.seed", 1));

    /** The calls to the database of each command when it is not killed. */
    private final Map<String, List<String>> calls = new HashMap<>();

    /** For each sku, the jobs that have changed it, newest first. */
    private final Map<String, List<Long>> history = new HashMap<>();

    private Map<String, String> expected = Map.of();
    private TestDatabase database;
    private Jobs jobs;

    @TempDir
    Path folder;

    /** Chooses the call to be killed at, or gives -1. */
    private interface Moment {
        int among(List<String> calls);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
    void othersSeeTheOldTableOrTheNewAndCountsAndHistoryAreRight(TestDatabase.Kind kind) throws Exception {
        Clock afterEveryLease = Clock.offset(Clock.systemUTC(), SyncProcess.LEASE.multipliedBy(2));
        try (TestDatabase created = TestDatabase.create(kind);
                HikariDataSource pool = SyncProcess.pool(created.url());
                JobRuntime runtime = JobRuntime.on(pool)
                        .types(new SyncProcess.Feed())
                        .clock(afterEveryLease)
                        .build()) {
            database = created;
            jobs = runtime.jobs();
            String id = switch (kind) {
                case POSTGRES -> "SERIAL PRIMARY KEY";
                case SQLITE -> "INTEGER PRIMARY KEY AUTOINCREMENT";
                default -> "INTEGER AUTO_INCREMENT PRIMARY KEY";
            };
            database.execute("CREATE TABLE products (id %s, sku VARCHAR(9) NOT NULL UNIQUE, price INTEGER NOT NULL)"
                    .formatted(id));
            Moment never = any -> -1;
            sync(never);
            round(never, never, never);
            Moment gathering = all -> random.nextInt(indexOf(FIRST_GATHERING, all), indexOf(FIRST_APPLYING, all));
            Moment applying = all -> random.nextInt(indexOf(FIRST_APPLYING, all), all.size());
            Moment any = all -> random.nextInt(all.size());
            for (int round = 0; round < ROUNDS; round++) {
                round(gathering, applying, round % 2 == 0 ? applying : any);
            }
            for (int n = 0; n < SKUS; n += 7) {
                assertThat(jobs.rowHistory("products", Map.of("sku", "s" + n)))
                        .map(RowChange::jobId)
                        .isEqualTo(history.getOrDefault("s" + n, List.of()));
            }
        }
    }

    private void round(Moment first, Moment second, Moment deciding) throws Exception {
        sync(first);
        sync(second);
        Map<String, String> whole = expected;
        List<List<String>> withIds = database.query("SELECT * FROM products ORDER BY id");
        Map<String, String> half = feed(SKUS / 2);
        Job held = SyncProcess.run(jobs, "execute", write(half));
        assertThat(held.status()).isEqualTo(Job.Status.HELD);
        assertRead(half, change("approve", held.id(), half, deciding));
        change("undo", held.id(), whole, deciding);
        assertThat(database.query("SELECT * FROM products ORDER BY id")).isEqualTo(withIds);
    }

    private void sync(Moment moment) throws Exception {
        Map<String, String> rows = feed(SKUS);
        assertRead(rows, change("execute", write(rows), rows, moment));
    }

    private void assertRead(Map<String, String> rows, Job job) {
        assertThat(job.counts()).isEqualTo(new Counts(rows.size() + 1, 0, rows.size(), 0, 1));
        assertThat(jobs.rejections(job.id())).hasSize(1);
        assertThat(job.rows().unchanged())
                .isEqualTo(rows.size() - job.rows().inserted() - job.rows().updated());
    }

    /** Runs the command, which must turn the table into this one, while another connection watches. */
    private Job change(String command, Object argument, Map<String, String> after, Moment moment) throws Exception {
        Map<String, String> before = expected;
        int last = moment.among(calls.get(command));
        String place = last < 0
                ? command
                : command + ", killed near " + last + ": " + calls.get(command).get(last);
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> watch =
                CompletableFuture.runAsync(() -> watch(before, after, done, place), task -> new Thread(task).start());
        Job job;
        try {
            job = last < 0
                    ? undisturbed(command, argument.toString())
                    : killedAndRecovered(command, argument.toString(), last);
        } finally {
            done.set(true);
        }
        watch.join();
        assertThat(job.status()).as("%s; %s", place, job.error()).isEqualTo(Job.Status.COMPLETED);
        assertThat(table(database)).as(place).isEqualTo(after);
        assertChanges(job, before, after, place);
        assertThat(workTables()).as(place).isEmpty();
        expected = after;
        return job;
    }

    private void watch(Map<String, String> before, Map<String, String> after, AtomicBoolean done, String place) {
        try (HikariDataSource other = SyncProcess.pool(database.url())) {
            AtomicReference<Map<String, String>> seen = new AtomicReference<>(before);
            await().pollInterval(Duration.ofMillis(5))
                    .atMost(Deployment.PATIENCE)
                    .until(() -> {
                        Map<String, String> now = table(other);
                        assertThat(now).as(place).isIn(seen.getAndSet(now), after);
                        return done.get();
                    });
        }
    }

    private Job undisturbed(String command, String argument) {
        SyncProcess process = new SyncProcess(-1);
        Job job = process.run(database.url(), command, argument);
        calls.put(command, process.calls);
        return job;
    }

    private Job killedAndRecovered(String command, String argument, int last) throws Exception {
        Job newest = jobs.last(JobQuery.newest()).orElseThrow();
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SyncProcess.class.getName(),
                        database.url(),
                        command,
                        argument,
                        Integer.toString(last))
                .redirectErrorStream(true)
                .start();
        try {
            List<String> output = process.inputReader(StandardCharsets.UTF_8)
                    .lines()
                    .takeWhile(line -> !line.equals(SyncProcess.READY))
                    .toList();
            assertThat(process.destroyForcibly().waitFor())
                    .as(String.join("\n", output))
                    .isEqualTo(128 + 9);
        } finally {
            process.destroyForcibly();
        }
        Job job = await().pollInterval(Duration.ofMillis(20))
                .atMost(Deployment.PATIENCE)
                .until(
                        () -> {
                            jobs.runPending();
                            return jobs.last(JobQuery.newest()).orElseThrow();
                        },
                        it -> it.status().hasEnded());
        // If it was killed before the store heard of the command, a person gives that again.
        return job.equals(newest) ? SyncProcess.run(jobs, command, argument) : job;
    }

    private void assertChanges(Job job, Map<String, String> before, Map<String, String> after, String place) {
        List<String> changes = new ArrayList<>();
        for (int n = 0; n < SKUS; n++) {
            String sku = "s" + n;
            if (!Objects.equals(before.get(sku), after.get(sku))) {
                changes.add(sku + " " + before.get(sku) + " " + after.get(sku));
                history.computeIfAbsent(sku, any -> new ArrayList<>()).add(0, job.id());
            }
        }
        List<String> kept = new ArrayList<>();
        DataflowBuilder.from(jobs.changes(job.id()))
                .writer((RowChange it) ->
                        kept.add(it.key().get("sku") + " " + it.before("price") + " " + it.after("price")))
                .build()
                .run();
        assertThat(kept).as(place).containsExactlyInAnyOrderElementsOf(changes);
        long inserted =
                changes.stream().filter(change -> change.contains(" null ")).count();
        long removed =
                changes.stream().filter(change -> change.endsWith(" null")).count();
        assertThat(job.rows())
                .as(place)
                .isEqualTo(new RowCounts(
                        inserted,
                        changes.size() - inserted - removed,
                        job.rows().unchanged(),
                        removed));
    }

    /** Lacks a twentieth of the skus, and has a new price for a tenth. */
    private Map<String, String> feed(int skus) {
        Map<String, String> rows = new LinkedHashMap<>();
        IntStream.range(0, skus)
                .filter(any -> random.nextInt(20) > 0)
                .forEach(n -> rows.put("s" + n, Integer.toString(random.nextInt(10) > 0 ? n : random.nextInt(1_000))));
        return rows;
    }

    /** With one line that is rejected. */
    private String write(Map<String, String> rows) throws IOException {
        List<String> lines = new ArrayList<>(List.of("sku,price"));
        rows.forEach((sku, price) -> lines.add(sku + "," + price));
        lines.add(random.nextInt(2, lines.size()), "bad,dear");
        return Files.write(folder.resolve("feed.csv"), lines).toString();
    }

    private static int indexOf(String sql, List<String> calls) {
        return IntStream.range(0, calls.size())
                .filter(i -> calls.get(i).contains(sql))
                .findFirst()
                .orElseThrow();
    }

    private static Map<String, String> table(DataSource source) throws SQLException {
        Map<String, String> prices = new HashMap<>();
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT sku, price FROM products")) {
            while (rows.next()) {
                prices.put(rows.getString(1), rows.getString(2));
            }
        }
        return prices;
    }

    private List<String> workTables() throws SQLException {
        List<String> names = new ArrayList<>();
        try (Connection connection = database.getConnection();
                ResultSet tables = connection
                        .getMetaData()
                        .getTables(connection.getCatalog(), null, FIRST_GATHERING + "%", null)) {
            while (tables.next()) {
                names.add(tables.getString("TABLE_NAME"));
            }
        }
        return names;
    }
}
