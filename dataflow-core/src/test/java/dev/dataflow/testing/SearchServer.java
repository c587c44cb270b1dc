package dev.dataflow.testing;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The real search server, and indexes of a test's own that are deleted on closing. */
public final class SearchServer implements AutoCloseable {
    static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final JsonMapper JSON = new JsonMapper();

    private final String url = Servers.url(
            "DATAFLOW_TEST_ELASTICSEARCH_URL",
            "http://localhost:9200",
            () -> new GenericContainer<>("opensearchproject/opensearch:2.19.1")
                    .withEnv("discovery.type", "single-node")
                    .withEnv("DISABLE_SECURITY_PLUGIN", "true")
                    .withEnv("DISABLE_INSTALL_DEMO_CONFIG", "true")
                    .withExposedPorts(9200)
                    .waitingFor(Wait.forHttp("/").withStartupTimeout(Duration.ofMinutes(3))),
            server -> "http://%s:%d".formatted(server.getHost(), server.getFirstMappedPort()));
    private final List<String> indexes = new ArrayList<>();

    public String url() {
        return url;
    }

    /** The name of an index that does not exist yet. */
    public String newIndex() {
        indexes.add("dataflow-test-" + UUID.randomUUID());
        return indexes.get(indexes.size() - 1);
    }

    /** An index in which this field takes whole numbers only. */
    public String newIndexWithInteger(String field) {
        String index = newIndex();
        call("PUT", index, "{\"mappings\":{\"properties\":{\"%s\":{\"type\":\"integer\"}}}}".formatted(field));
        return index;
    }

    /** The index's documents by id; 10,000 at most. */
    public Map<String, Map<String, Object>> documents(String index) {
        call("POST", index + "/_refresh", "");
        Map<String, Map<String, Object>> documents = new TreeMap<>();
        for (JsonNode hit : call("POST", index + "/_search", "{\"size\":10000}")
                .path("hits")
                .path("hits")) {
            documents.put(
                    hit.path("_id").asString(),
                    JSON.treeToValue(hit.path("_source"), new TypeReference<Map<String, Object>>() {}));
        }
        return documents;
    }

    private JsonNode call(String method, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + "/" + path))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return JSON.readTree(CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .join()
                .body());
    }

    @Override
    public void close() {
        indexes.forEach(index -> call("DELETE", index, ""));
    }
}
