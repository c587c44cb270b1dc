package dev.dataflow.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.Writers;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;

/** Small dataflows against scripted servers, which are closed after each test. */
abstract class Calls {
    static final HttpOptions QUICK = HttpOptions.defaults().withRetryInterval(Duration.ofMillis(1));

    private final List<TestServer> servers = new ArrayList<>();

    TestServer serve(Function<TestServer.Call, Reply> script) {
        return closedLater(TestServer.start(script));
    }

    TestServer serve(Reply... replies) {
        return closedLater(TestServer.replying(replies));
    }

    private TestServer closedLater(TestServer server) {
        servers.add(server);
        return server;
    }

    @AfterEach
    void closeServers() {
        servers.forEach(TestServer::close);
    }

    static List<Row> read(Request request, HttpOptions options) {
        List<Row> rows = new ArrayList<>();
        DataflowBuilder.from(Http.read(Method.GET, request, Row.class, options))
                .writer(rows::add)
                .run();
        return rows;
    }

    static List<Row> read(TestServer server, HttpOptions options) {
        return read(Request.to(server.url("/items")), options);
    }

    static List<Long> ids(List<Row> rows) {
        return rows.stream().map(row -> (Long) row.get("id")).toList();
    }

    /** A JSON array of objects with the ids from the first up to, but without, the second. */
    static String items(long from, long to) {
        return LongStream.range(from, to)
                .mapToObj(id -> "{\"id\":" + id + "}")
                .collect(Collectors.joining(",", "[", "]"));
    }

    /** Sends one item, beside another that is filtered so that a rejection does not fail the run. */
    static Result send(Method method, Request request, HttpOptions options) {
        return DataflowBuilder.from(List.of(1, 2))
                .filter(item -> item == 1)
                .step(Http.send(method, item -> request, options))
                .writer(Writers.discard())
                .run();
    }

    static Result post(TestServer server, HttpOptions options) {
        return send(Method.POST, Request.to(server.url("/items")).json(Map.of("id", 1)), options);
    }

    static String reason(Result result) {
        assertThat(result.rejections()).hasSize(1);
        return result.rejections().get(0).reason();
    }
}
