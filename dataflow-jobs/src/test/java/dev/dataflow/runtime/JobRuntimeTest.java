package dev.dataflow.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Secret;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Watermarks;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestTypes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@Timeout(120)
class JobRuntimeTest {
    private static final int ORDERS = 5_000;

    @TempDir
    Path folder;

    private final List<Process> processes = new ArrayList<>();

    @AfterEach
    void killProcesses() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
    void aPlainMainSchedulesAJobIsKilledAndResumesIt(TestDatabase.Kind kind) throws IOException {
        Files.write(
                folder.resolve("orders.csv"),
                Stream.concat(
                                Stream.of("id,name"),
                                IntStream.rangeClosed(1, ORDERS).mapToObj(id -> id + ",order"))
                        .toList());
        try (TestDatabase database = TestDatabase.create(kind);
                JobRuntime onlooker = JobRuntime.on(database).build()) {
            // No key, so that a repeated row would show.
            database.execute("CREATE TABLE orders (id INTEGER, name TEXT)");

            Process first = start(database, "4000");
            until(first, () -> database.count("orders") > 0);
            first.destroyForcibly().onExit().join();
            Job killed = onlooker.jobs().get(1);
            assertThat(killed.status()).isEqualTo(Job.Status.RUNNING);
            assertThat(database.count("orders"))
                    .isEqualTo(killed.counts().written())
                    .isLessThan(ORDERS);

            Process second = start(database, "none");
            until(second, () -> onlooker.jobs().get(1).status().hasEnded());
            second.destroy();
            second.onExit().join();

            Job job = onlooker.jobs().get(1);
            assertThat(job.status()).isEqualTo(Job.Status.COMPLETED);
            assertThat(job.attempt()).isEqualTo(2);
            assertThat(onlooker.jobs().log(1))
                    .anyMatch(line -> line.toString()
                            .contains("go on after item " + killed.counts().read()));
            assertThat(database.query("SELECT COUNT(*), COUNT(DISTINCT id) FROM orders"))
                    .containsExactly(List.of("5000", "5000"));
            assertThat(onlooker.schedules().list()).map(Schedule::id).containsExactly(job.scheduleId());
            assertThat(database.count("dataflow_job")).isEqualTo(1);
            assertThat(output()).contains("Ended");
        }
    }

    /** Without the module's optional libraries: a program needs only its own driver. */
    private Process start(TestDatabase database, String hangAt) throws IOException {
        String driver = database.url().split(":", -1)[1];
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.matches(".*(HikariCP|logback|checker-qual|testcontainers)[^/]*jar"))
                .filter(entry ->
                        entry.contains(driver) || !entry.matches(".*(postgresql|mariadb|mysql|sqlite|h2)-[^/]*jar"))
                .collect(Collectors.joining(File.pathSeparator));
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Dhang=" + hangAt,
                        "-cp",
                        classPath,
                        PlainProgram.class.getName(),
                        database.url())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
        processes.add(process);
        return process;
    }

    private void until(Process process, Callable<Boolean> condition) throws IOException {
        Awaitility.await().atMost(Duration.ofSeconds(55)).until(() -> !process.isAlive() || condition.call());
        assertThat(process.isAlive()).as(output()).isTrue();
    }

    private String output() throws IOException {
        return Files.readString(folder.resolve("output"));
    }

    @Test
    void itUsesTheGivenTablesSecretsAndListeners() throws IOException {
        List<JobEvent> events = new CopyOnWriteArrayList<>();
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SQLITE);
                JobRuntime runtime = JobRuntime.on(database)
                        .types(TestTypes.task(
                                "sync",
                                job -> job.watermark()
                                        .set("length "
                                                + job.reveal(new Secret("token"))
                                                        .length())))
                        .secrets(Map.of("token", "s3cr3t")::get)
                        .tables(null, "etl_")
                        .onEvent(events::add)
                        .build()) {
            runtime.jobs().execute(JobRequest.of("sync"));

            assertThat(database.count("etl_job")).isEqualTo(1);
            assertThat(runtime.watermarks().list(Watermarks.Key.ofType("sync")))
                    .map(Watermarks.Entry::value)
                    .containsExactly("length 6");
            assertThat(events).hasExactlyElementsOfTypes(JobEvent.Started.class, JobEvent.Ended.class);
        }
    }

    @Test
    void aWrongScheduleIsRefusedBeforeAnythingConnects() {
        JobRuntime.Builder builder = JobRuntime.on(new DriverManagerDataSource("jdbc:none:"))
                .schedule("nightly", ScheduleRequest.of("gone", "1d"));

        assertThatThrownBy(builder::build).hasMessageContainingAll("'nightly'", "no dataflow type 'gone'");
    }

    @Test
    void anErrorGivesAMendThatNeedsNoSpringProperty() throws IOException {
        JobRuntime.Builder nowhere = JobRuntime.on(new DriverManagerDataSource("jdbc:none:"));
        try (JobRuntime runtime = nowhere.build()) {
            assertThatThrownBy(() -> runtime.jobs().get(1))
                    .hasMessageContaining("the data source's URL (in Spring Boot, spring.datasource.url)");
        }
        assertThatThrownBy(() -> nowhere.tables("a b", ""))
                .hasMessageContainingAll("The schema is 'a b'", "in Spring Boot");
        assertThatThrownBy(() -> nowhere.tables(null, "a b"))
                .hasMessageContainingAll("The table prefix is 'a b'", "in Spring Boot");
        assertThatThrownBy(nowhere.concurrency(0)::build)
                .hasMessageContainingAll("The worker's concurrency is 0", "in Spring Boot");

        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SQLITE);
                JobRuntime runtime = JobRuntime.on(database)
                        .types(TestTypes.task("sync", job -> job.reveal(new Secret("token"))), new Login())
                        .build()) {
            assertThat(runtime.jobs().execute(JobRequest.of("sync")).error())
                    .contains("JobRuntime.Builder.secrets", "dataflow.secrets.token");
            assertThatThrownBy(() -> runtime.jobs().add(JobRequest.of("login", "{\"key\": \"token\"}")))
                    .hasMessageContainingAll("JobRuntime.Builder.secrets", "dataflow.secrets.NAME");
        }
    }

    private static final class Login implements DataflowType<Login.Options> {
        record Options(Secret key) {}

        @Override
        public Dataflow build(Options options, JobContext job) {
            throw new AssertionError("A job without its secret is not queued.");
        }
    }
}
