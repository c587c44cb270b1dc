package dev.dataflow.benchmarks.harness;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Rows of JSON Lines that must end up as the documents of a new index: {@code to} is the server, and {@code table} the index. */
record ToIndex(Data data) implements Task {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static String urlOf(String server) {
        String variable = "DATAFLOW_TEST_" + server + "_URL";
        String url = System.getenv(variable);
        if (url == null) {
            throw new IllegalStateException("Set %s to the server's URL.".formatted(variable));
        }
        return url;
    }

    @Override
    public Map<String, String> prepare(Arena arena) throws IOException, InterruptedException {
        String from = arena.inputs.file(data, FileKind.JSON_LINES, arena.rows).toString();
        call("PUT", arena.database.name, "{\"settings\": {\"number_of_replicas\": 0}}");
        return Map.of("from", from, "to", urlOf("ELASTICSEARCH"), "table", arena.database.name);
    }

    @Override
    public void check(Arena arena, Edit step) throws IOException, InterruptedException {
        String index = arena.database.name;
        try {
            digest(index).require(arena.inputs.digest(data, arena.rows));
        } finally {
            call("DELETE", index, "");
        }
    }

    private Digest digest(String index) throws IOException, InterruptedException {
        call("POST", index + "/_refresh", "");
        Digest digest = new Digest();
        List<String> names = data.shape().names();
        JsonNode page = call("POST", index + "/_search?scroll=1m", "{\"size\": 10000, \"sort\": [\"_doc\"]}");
        while (!page.at("/hits/hits").isEmpty()) {
            for (JsonNode hit : page.at("/hits/hits")) {
                List<@Nullable String> cells = new ArrayList<>();
                names.forEach(
                        name -> cells.add(hit.path("_source").required(name).asString()));
                digest.add(data.shape().parse(cells));
            }
            page = call("POST", "_search/scroll?scroll=1m", "{\"scroll_id\": %s}".formatted(page.path("_scroll_id")));
        }
        return digest;
    }

    private static JsonNode call(String method, String path, String body) throws IOException, InterruptedException {
        HttpResponse<String> response = CLIENT.send(
                HttpRequest.newBuilder(URI.create(urlOf("ELASTICSEARCH") + "/" + path))
                        .header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException("%s %s: %s".formatted(method, path, response.body()));
        }
        return JsonMapper.shared().readTree(response.body());
    }
}
