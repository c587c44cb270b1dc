package dev.dataflow.rabbit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.testing.Servers;
import dev.dataflow.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A PgBouncer of the test's own in transaction mode, which gives each transaction the next of its server connections. */
final class PgBouncer implements AutoCloseable {
    private final Process process;
    private final Path log;
    final String url;

    PgBouncer(TestDatabase database, Path folder) throws IOException {
        Path program = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH") + File.pathSeparator + "/usr/sbin")
                .map(directory -> Path.of(directory, "pgbouncer"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> Path.of(Servers.unavailable("To run this test, install pgbouncer")));
        URI server = URI.create(database.url().substring("jdbc:".length()));
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path settings = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                shop = host=%s port=%d dbname=%s %s
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = 6
                server_round_robin = 1
                ignore_startup_parameters = extra_float_digits
                """.formatted(
                        server.getHost(),
                        server.getPort(),
                        database.name(),
                        server.getQuery().replace('&', ' '),
                        port));
        List<String> line = new ArrayList<>(List.of(program.toString(), settings.toString()));
        if (System.getProperty("user.name").equals("root")) {
            line.addAll(1, List.of("--user", "nobody"));
        }
        log = folder.resolve("pgbouncer.log");
        url = "jdbc:postgresql://127.0.0.1:%d/shop?user=shop&prepareThreshold=0".formatted(port);
        process = new ProcessBuilder(line)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        App.until(() -> log().contains("process up") || !process.isAlive());
        assertThat(process.isAlive()).as(log()).isTrue();
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
