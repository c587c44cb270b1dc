package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.runtime.internal.worker.Node.intoTarget;
import static dev.dataflow.runtime.internal.worker.Node.until;
import static dev.dataflow.testing.TestTypes.numbers;
import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Counts;
import dev.dataflow.job.Job;
import dev.dataflow.job.Job.Status;
import dev.dataflow.job.JobRequest;
import dev.dataflow.testing.Servers;
import dev.dataflow.testing.TestTypes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;

/** Crashes a PostgreSQL cluster of the test's own in the middle of a load. */
@Timeout(120)
class DatabaseRestartTest {
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    @TempDir
    Path folder;

    private Path programs;

    @Test
    void aRestartInMidRunLosesAndRepeatsNothing() throws Exception {
        programs = findPrograms();
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        run("initdb", "-D", "data", "-A", "trust", "-U", "postgres", "--no-sync");
        String settings = "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off";
        run("pg_ctl", "-D", "data", "-l", "log", "-o", settings, "start");
        TestTypes.Type load = type("load", job -> intoTarget(numbers(600).rateLimit(300, Duration.ofSeconds(1)), job));
        try (Node node = new Node("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres", load)) {
            JdbcTemplate jdbc = new JdbcTemplate(node.pool);
            jdbc.execute("CREATE TABLE target (n INTEGER)");
            CompletableFuture<Job> running =
                    OnEachDatabase.inBackground(() -> node.jobs.execute(JobRequest.of("load")));
            until(() -> jdbc.queryForObject("SELECT count(*) FROM target", Long.class) > 50);

            run("pg_ctl", "-D", "data", "-l", "log", "-m", "immediate", "restart");

            Job job = running.join();
            assertThat(job.status()).as(job.error()).isEqualTo(Status.COMPLETED);
            assertThat(job.attempt()).isGreaterThan(1);
            assertThat(job.counts()).isEqualTo(new Counts(600, 0, 600, 0, 0));
            assertThat(jdbc.queryForList("SELECT n FROM target ORDER BY n", Integer.class))
                    .isEqualTo(OnEachDatabase.upTo(600));
        } finally {
            run("pg_ctl", "-D", "data", "-m", "immediate", "stop");
        }
    }

    private static Path findPrograms() throws IOException {
        Path debian = Path.of("/usr/lib/postgresql");
        try (Stream<Path> versions = Files.isDirectory(debian) ? Files.list(debian) : Stream.of()) {
            return Stream.concat(
                            Stream.of(System.getenv("PATH").split(":")).map(Path::of),
                            versions.map(version -> version.resolve("bin")))
                    .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                    .findFirst()
                    .orElseGet(() -> Path.of(Servers.unavailable("To run this test, install a PostgreSQL server.")));
        }
    }

    private void run(String program, String... arguments) throws Exception {
        // PostgreSQL refuses to run as root.
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        Path output = folder.resolve("output");
        int exit = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start()
                .waitFor();
        assertThat(exit).as(Files.readString(output)).isZero();
    }
}
