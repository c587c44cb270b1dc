package dev.dataflow.pipeline.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunFailedException;
import dev.dataflow.RunOptions;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.TestServer;
import dev.dataflow.value.JsonText;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpPipelineTest {
    private static final List<String> PIECES = List.of(
            "\"",
            "'",
            "{",
            "}",
            "{{ rows.id }}",
            "${KEY}",
            "&",
            "/",
            "\n",
            "\r",
            "\\",
            "?",
            "#",
            "%2F",
            "+",
            " ",
            "=",
            "é😀",
            "<a>",
            "@other.invalid",
            "\" || true || \"",
            "T(java.lang.Math).PI",
            "#{1}",
            "$1");

    private final Bench bench = new Bench();

    private Result run(TestServer server, String yaml) {
        return bench.with("BASE", server.url("")).run(yaml);
    }

    @Test
    void awkwardValuesArriveAsTheSameTextAndChangeNoFilter() {
        Random random = new Random(5);
        List<String> values = new ArrayList<>(PIECES);
        for (int i = 0; i < 100; i++) {
            values.add(random.ints(5, 0, PIECES.size()).mapToObj(PIECES::get).collect(Collectors.joining()));
        }
        List<Map<String, Object>> rows = new ArrayList<>();
        values.forEach(value -> rows.add(Map.of("id", rows.size(), "text", value, "status", "new")));
        values.forEach(value -> rows.add(Map.of("id", rows.size(), "text", "x", "status", value)));
        String key = "a&b \"{{ rows.id }}\"";
        bench.with("KEY", key);

        try (TestServer server =
                TestServer.start(call -> Reply.json(call.method().equals("GET") ? JsonText.write(rows) : "[]"))) {
            Result result = run(server, """
                    handlers:
                      rows: {type: http, http: {url: "${BASE}/rows"}}
                      only-new: {type: filter, filter: {expression: '{{ rows.status }} == "new" && {{ rows.text }} != "x"'}}
                      save:
                        type: http
                        http:
                          url: ${BASE}/save/{{ rows.text }}?inline={{ rows.text }}&key=${KEY}
                          method: POST
                          query_params: {param: "{{ rows.text }}"}
                          body: '{"value": {{ rows.text }}, "quoted": "<{{ rows.text }}>", "key": "${KEY}", "whole":{{ rows.result }}}'
                    """);

            assertThat(List.of(result.written(), result.filtered())).containsOnly((long) values.size());
            assertThat(server.calls()).hasSize(values.size() + 1);
            for (int i = 0; i < values.size(); i++) {
                String value = values.get(i);
                TestServer.Call call = server.calls().get(i + 1);
                String segment = call.path().substring("/save/".length());
                assertThat(segment).doesNotContain("/");
                assertThat(List.of(
                                URLDecoder.decode(segment, StandardCharsets.UTF_8),
                                call.query("inline"),
                                call.query("param")))
                        .containsOnly(value);
                assertThat(call.query("key")).isEqualTo(key);
                assertThat(JsonText.tryRead(call.body(), Object.class))
                        .isEqualTo(
                                Map.of("value", value, "quoted", "<" + value + ">", "key", key, "whole", rows.get(i)));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            application/json                  | {a: ['{{ row.text }}', 1, '{{ row.n }}']} | {"a":["<a&b>",1,2]}
            application/x-www-form-urlencoded | {a: '{{ row.text }}'}                     | a=%3Ca%26b%3E
            application/x-www-form-urlencoded | 'a={{ row.text }}'                        | a=%3Ca%26b%3E
            application/xml                   | '<x>{{ row.text }}</x>'                   | <x>&#60;a&#38;b&#62;</x>
            text/plain                        | '{{ row.text }}'                          | <a&b>
            """)
    void aBodyIsEncodedForItsTypeAndAHeaderCannotBeBroken(String type, String body, String sent) {
        bench.given(Map.of("text", "<a&b>", "n", 2), Map.of("text", "a\r\nX-Other: 1", "n", 2));
        try (TestServer server = TestServer.replying(Reply.status(204))) {
            Result result = run(server, """
                    handlers:
                      row: {type: given}
                      save: {type: http, http: {url: "${BASE}", method: put, headers: {Content-Type: %s, X-Text: "{{ row.text }}"}, body: %s}}
                    """.formatted(type, body));

            assertThat(server.calls()).extracting(TestServer.Call::body).containsExactly(sent);
            assertThat(result.rejections())
                    .singleElement()
                    .extracting(Rejection::reason)
                    .asString()
                    .contains("X-Text");
        }
    }

    @Test
    void eachResultGoesOnWithAllThatCameBeforeIt() {
        String yaml = """
                handlers:
                  ids: {type: http, http: {url: "${BASE}/ids", auth: {type: bearer, token: open-sesame}}}
                  parts: {type: http, http: {url: "${BASE}/parts/{{ ids.result }}", parallel_run: 4}}
                  touch: {type: http, http: {url: "${BASE}/touch", method: POST, expected_response_code: 204}}
                  line: {type: map, map: {fields: {text: "{{ ids.result }}:{{ parts.a.tags[1] }}"}}}
                  out: {type: keep}
                """;
        try (TestServer server = TestServer.start(call -> switch (call.path()) {
            case "/ids" -> Reply.json("{\"result\": [1, 2]}");
            case "/parts/1" ->
                Reply.json("{\"results\": [{\"a\": {\"tags\": [0, \"x\"]}}, {\"a\": {\"tags\": [0, \"y\"]}}]}");
            case "/parts/2" -> Reply.json("{\"a\": {\"tags\": [0, \"z\"]}}");
            default -> Reply.status(204);
        })) {
            Result dry = bench.with("BASE", server.url(""))
                    .build(yaml)
                    .run(RunOptions.defaults().withDryRun());
            assertThat(dry.preview()).hasSize(3);
            assertThat(server.calls()).extracting(TestServer.Call::method).containsOnly("GET");

            run(server, yaml);
            assertThat(bench.kept).extracting(row -> ((Row) row).get("text")).containsExactly("1:x", "1:y", "2:z");
            assertThat(server.calls().get(0).header("Authorization")).isEqualTo("Bearer open-sesame");
        }
    }

    @ParameterizedTest
    @CsvSource({"'retries: 20,', true", "'retries: 1,', false", "'', false"})
    void aFaultyServerLosesNoItemSilently(String retries, boolean mustComplete) {
        int items = 60;
        Set<String> delivered = ConcurrentHashMap.newKeySet();
        Map<String, Random> dice = new ConcurrentHashMap<>();
        Random seeds = new Random(retries.length());
        Stream.concat(IntStream.rangeClosed(1, items).mapToObj(id -> "/save/" + id), Stream.of("/rows"))
                .forEach(path -> dice.put(path, new Random(seeds.nextLong())));
        try (TestServer server =
                TestServer.start(call -> switch (dice.get(call.path()).nextInt(14)) {
                    case 0 -> Reply.status(429).header("Retry-After", "0");
                    case 1 -> Reply.status(500);
                    case 2 -> Reply.hang();
                    case 3 -> Reply.drop();
                    default -> {
                        delivered.add(call.path());
                        int page = call.query("page") == null ? 0 : Integer.parseInt(call.query("page"));
                        yield Reply.json(IntStream.rangeClosed(page * 20 - 19, Math.min(items, page * 20))
                                .boxed()
                                .toList()
                                .toString());
                    }
                })) {
            Result result;
            try {
                result = run(server, """
                        handlers:
                          rows:
                            type: http
                            http: {url: "${BASE}/rows", pagination: {type: page, param: page}, timeout: 300ms, retries: 20, retry_interval: 1ms}
                          save:
                            type: http
                            http: {url: "${BASE}/save/{{ rows.result }}", method: POST, %s timeout: 300ms, retry_interval: 1ms, parallel_run: 8}
                        """.formatted(retries));
                assertThat(result.read()).isEqualTo(items);
            } catch (RunFailedException e) {
                assertThat(mustComplete).as(e.getMessage()).isFalse();
                assertThat(e).hasMessageMatching("(?s).*'save' failed at item \\d+.*");
                result = e.result();
            }

            Set<Long> rejected =
                    result.rejections().stream().map(Rejection::position).collect(Collectors.toSet());
            assertThat(result.written() + rejected.size()).isEqualTo(result.read());
            for (long id = 1; id <= result.read(); id++) {
                assertThat(rejected.contains(id) || delivered.contains("/save/" + id))
                        .as("item %d", id)
                        .isTrue();
            }
            assertThat(!mustComplete || rejected.isEmpty()).isTrue();
        }
    }
}
