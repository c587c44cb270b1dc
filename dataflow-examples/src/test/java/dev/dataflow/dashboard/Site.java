package dev.dataflow.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The shop, served on loopback from a database of its own. */
final class Site implements AutoCloseable {

    static final String TOKEN = "a-token-that-may-act";
    static final String READ_TOKEN = "a-token-that-may-read";
    static final String[] ACTOR = {"Authorization", "Bearer " + TOKEN};
    static final String[] READER = {"Authorization", "Bearer " + READ_TOKEN};

    final TestDatabase database;
    final String root;
    private final ConfigurableApplicationContext context;
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Answer(HttpResponse<String> response) {
        int status() {
            return response.statusCode();
        }

        String header(String name) {
            return response.headers().firstValue(name).orElse(null);
        }

        String text(int status) {
            assertThat(status()).as("%s: %s", response, response.body()).isEqualTo(status);
            return response.body();
        }

        JsonNode json(int status) {
            return JsonMapper.shared().readTree(text(status));
        }

        String error(int status) {
            return json(status).get("error").asString();
        }
    }

    Site(TestDatabase.Kind kind, String... properties) {
        database = TestDatabase.create(kind);
        database.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, amount INTEGER NOT NULL)");
        database.execute("CREATE TABLE labels (id INTEGER PRIMARY KEY, label VARCHAR(200))");
        database.execute("INSERT INTO labels VALUES (1, 'plain')");
        Stream<String> always = Stream.of(
                "spring.datasource.url=" + database.url(),
                "spring.main.web-application-type=servlet",
                "spring.main.banner-mode=off",
                "spring.jackson.property-naming-strategy=SNAKE_CASE",
                "spring.jackson.default-property-inclusion=non_null",
                "logging.threshold.console=off",
                "logging.level.dev.dataflow.dashboard=info",
                "server.address=127.0.0.1",
                "server.port=0",
                "server.servlet.context-path=/shop",
                "dataflow.dashboard.enabled=true",
                "dataflow.dashboard.token=" + TOKEN,
                "dataflow.dashboard.read-token=" + READ_TOKEN);
        context = SpringApplication.run(
                Shop.class,
                Stream.concat(always, Stream.of(properties))
                        .map(property -> "--" + property)
                        .toArray(String[]::new));
        root = "http://127.0.0.1:%s/shop".formatted(context.getEnvironment().getProperty("local.server.port"));
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    /** Runs a job that reads these lines of CSV. */
    Job importOrders(Path folder, String... lines) throws IOException {
        return bean(Jobs.class).execute(JobRequest.of("orders", options(folder, false, lines)));
    }

    /** Runs a job that is held. */
    long relabel(String text) {
        return bean(Jobs.class)
                .execute(JobRequest.of("labels", PlainJson.write(Map.of("text", text))))
                .id();
    }

    static String options(Path folder, boolean strict, String... lines) throws IOException {
        Path file = Files.createTempFile(folder, "orders", ".csv");
        Files.writeString(file, "id,amount\n" + String.join("\n", lines) + "\n");
        return PlainJson.write(Map.of("from", file, "strict", strict));
    }

    Answer get(String path) {
        return send("GET", "/dataflow/api" + path, "", READER);
    }

    Answer post(String path, String body, String... headers) {
        return send(
                "POST",
                "/dataflow/api" + path,
                body,
                Stream.concat(Stream.of(ACTOR), Stream.of(headers)).toArray(String[]::new));
    }

    Answer send(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(root + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        return new Answer(client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join());
    }

    @Override
    public void close() throws IOException {
        context.close();
        database.close();
    }
}
