package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.testing.Servers;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestDatabase.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The application as cron and a database administrator meet it: real processes, with an empty environment. */
class CronTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
    void aScheduleAddedInOneDirectoryRunsFromAnother(Kind kind) throws Exception {
        try (Deployment app = new Deployment(kind, folder)) {
            Orders orders = Orders.write(folder, 10);
            app.database.execute(Orders.TABLE);
            String options = "{\"from\": \"orders.csv\", \"table\": \"orders\"}";
            String id = app.run("schedule:add", "--type=import", "--frequency=1 hour", "--options=" + options, "--json")
                    .expect(0)
                    .id();
            app.here("schedule:update", id, "--label", "Café 東京").expect(0);

            Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
            Ended pending =
                    app.startIn(elsewhere, "run-pending", "--json").end().expect(0);

            assertThat(pending.out())
                    .isEqualToIgnoringNewLines("{\"created\":1,\"completed\":1,\"failed\":0,\"held\":0}");
            assertThat(pending.err()).isEmpty();
            Map<String, Object> job =
                    app.run("job:show", "--schedule-id", id, "--json").expect(0).object();
            orders.assertEachIsStoredOnce(app.database, job);
            assertThat(job).containsEntry("label", "Café 東京");
            assertThat(app.database.value("SELECT customer FROM orders WHERE id = 7"))
                    .isEqualTo("Zoë,\nLtd");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
    void theDumpedSchemaAppliedByTheDatabasesClientIsValid(Kind kind) throws Exception {
        try (Deployment app = new Deployment(kind, folder)) {
            Path sql = Files.writeString(
                    folder.resolve("schema.sql"),
                    app.run("dump-schema").expect(0).out());

            apply(sql, app.database);

            app.run("execute", "noop", "--dataflow.schema.mode=validate").expect(0);
            assertThat(app.here("dump-schema", "--update").expect(0).out()).isEmpty();
        }
    }

    @Test
    void theSamplePriceListLoadsWithNoDatabaseSetButCronNeverCreatesOne() throws Exception {
        try (Deployment app = new Deployment(Kind.SQLITE, folder)) {
            app.forgetDatabase();

            assertThat(app.run("run-pending").expect(1).err())
                    .contains(folder.toString(), "spring.datasource.url")
                    .hasLineCount(1);
            assertThat(app.run("execute", "price-list").expect(0).out()).contains("COMPLETED", "11 written");
        }
    }

    @Test
    void anUnreachableDatabaseIsOneMessage() throws Exception {
        int closedPort;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closedPort = socket.getLocalPort();
        }
        try (Deployment app = new Deployment(Kind.SQLITE, folder)) {
            String url = "jdbc:postgresql://127.0.0.1:%d/shop?password=s3cr3t".formatted(closedPort);

            Ended ended =
                    app.run("execute", "noop", "--spring.datasource.url=" + url).expect(1);

            assertThat(ended.out()).isEmpty();
            assertThat(ended.err())
                    .contains("127.0.0.1:" + closedPort)
                    .doesNotContain("s3cr3t")
                    .hasLineCount(1);
        }
    }

    @Test
    void aWrongPropertyIsNamed() throws Exception {
        try (Deployment app = new Deployment(Kind.SQLITE, folder)) {
            assertThat(app.run("job:list", "--dataflow.schema.mode=check")
                            .expect(1)
                            .err())
                    .contains("'dataflow.schema.mode'")
                    .hasLineCount(2);
        }
    }

    private void apply(Path sql, TestDatabase database) throws Exception {
        String address = database.url().substring("jdbc:".length());
        List<String> client = switch (database.kind()) {
            case POSTGRES -> List.of("psql", "-X", "-v", "ON_ERROR_STOP=1", address);
            case MARIADB -> mariadbClient(URI.create(address), database.name());
            default -> List.of("sqlite3", "-bail", address.substring("sqlite:".length()));
        };
        Path log = folder.resolve("client.log");
        ProcessBuilder builder = new ProcessBuilder(client)
                .redirectInput(sql.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        try {
            int code = builder.start().waitFor();
            assertThat(code).as(Files.readString(log)).isZero();
        } catch (IOException e) {
            Servers.unavailable("To run this test, install " + client.get(0));
        }
    }

    private static List<String> mariadbClient(URI address, String name) {
        Stream<String> server =
                Stream.of("mariadb", "--protocol=tcp", "-h" + address.getHost(), "-P" + address.getPort());
        Stream<String> login = Arrays.stream(address.getQuery().split("&"))
                .filter(parameter -> parameter.matches("(user|password)=.+"))
                .map(parameter -> "--" + parameter);
        return Stream.of(server, login, Stream.of(name))
                .flatMap(Function.identity())
                .toList();
    }
}
