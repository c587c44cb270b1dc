package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dataflow.testing.TestDatabase;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DashboardServerTest {

    private static final String TOKEN = "the-examples-own-token";

    @TempDir
    Path folder;

    @Test
    void withNoArgumentsItListsTheCommandsOrServesTheDashboardIfThatIsEnabled() throws Exception {
        try (Deployment deployment = new Deployment(TestDatabase.Kind.SQLITE, folder)) {
            assertThat(deployment.run().expect(0).out()).contains("run-pending");

            Files.writeString(
                    folder.resolve("application.properties"),
                    "server.port=0\ndataflow.dashboard.enabled=true\ndataflow.dashboard.token=" + TOKEN);
            Deployment.Running server = deployment.start();
            String log = await().atMost(Deployment.PATIENCE)
                    .until(() -> Files.readString(server.out()), out -> out.contains("Started ExampleApplication"));
            String port = log.replaceFirst("(?s).*started on port (\\d+).*", "$1");

            HttpRequest types = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/dataflow/api/types"))
                    .header("Authorization", "Bearer " + TOKEN)
                    .build();
            assertThat(HttpClient.newHttpClient()
                            .send(types, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("\"name\":\"price-list\"");
            assertThat(Files.readString(server.out())).doesNotContain(TOKEN);
        }
    }
}
