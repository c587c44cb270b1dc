package dev.dataflow.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunFailedException;
import dev.dataflow.Writers;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.TestServer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultsTest extends Calls {
    record Item(long id, String name) {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{\"id\":1},{\"id\":2}]",
                "\uFEFF [{\"id\":1},\r\n{\"id\":2}]\n",
                "{\"result\":[{\"id\":1},{\"id\":2}]}",
                "{\"tags\":[9],\"results\":[{\"id\":1},{\"id\":2}],\"result\":\"ok\"}",
                "{\"id\":1}\n{\"id\":2}\n"
            })
    void findsTheResults(String body) {
        assertThat(ids(read(serve(Reply.json(body)), QUICK))).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " \n", "[]", "{\"results\":[]}", "{\"results\":null}"})
    void findsNone(String body) {
        assertThat(read(serve(Reply.json(body)), QUICK)).isEmpty();
    }

    @Test
    void anyOtherObjectIsOneResultWithExactValues() {
        String body = "{\"result\":{\"a\":[1,null]},\"price\":0.10000000000000000001,\"big\":12345678901234567890123}";
        Row row = read(serve(Reply.json(body)), QUICK).get(0);
        assertThat(row.get("result")).isEqualTo(Map.of("a", Arrays.asList(1L, null)));
        assertThat(row.get("price")).isEqualTo(new BigDecimal("0.10000000000000000001"));
        assertThat(row.text("big")).isEqualTo("12345678901234567890123");
    }

    @Test
    void followsAStatedPath() {
        TestServer server = serve(Reply.json(
                "{\"results\":[0],\"d\":{\"x\":1,\"items\":[{\"id\":1}],\"one\":{\"id\":2},\"a.b\":[[{\"id\":3}]]}}"));
        assertThat(ids(read(server, QUICK.withResultsAt("d.items")))).containsExactly(1L);
        assertThat(ids(read(server, QUICK.withResultsAt("d.one")))).containsExactly(2L);
        assertThatThrownBy(() -> read(server, QUICK.withResultsAt("d.itmes"))).hasMessageContaining("has no 'd.itmes'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<html>Sign in</html>",
                "[{\"id\":1}",
                "{\"results\":[{\"id\":1}],",
                "[1] [2]",
                "404 page not found",
                "{\"result\":[1],\"results\":[2]}"
            })
    void aSourceWithABadBodyFails(String body) {
        assertThatThrownBy(() -> read(serve(Reply.json(body)), QUICK))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContaining("answered 200, but the body");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "[NaN] | token 'NaN'",
                "[1,] | character (']'",
                "[/* a */ 1] | character ('/'",
                "[abc] | without quotes"
            })
    void badJsonIsNamedWithItsPlaceAndCause(String body, String cause) {
        assertThatThrownBy(() -> read(serve(Reply.json("\n" + body)), QUICK))
                .hasMessageContainingAll("line 2", cause)
                .hasMessageNotContaining("Feature");
    }

    @Test
    void readsGzipAndTheStatedCharset() {
        Reply latin = Reply.json("").body("[\"Zoë\"]".getBytes(ISO_8859_1));
        assertThat(read(
                        serve(latin.header("Content-Type", "application/json; charset=ISO-8859-1")
                                .gzipped()),
                        QUICK))
                .containsExactly(Row.of(Map.of("result", "Zoë")));
        assertThatThrownBy(() -> read(serve(latin), QUICK)).hasMessageContaining("charset");
    }

    @Test
    void aResultThatDoesNotFitIsRejectedAlone() {
        TestServer server = serve(
                Reply.json(
                        "[{\"id\":1,\"name\":\"a\"},{\"id\":2},{\"id\":3.5,\"name\":\"c\"},{\"id\":4,\"id\":5,\"name\":\"d\"},{\"name\":\"e\",\"id\":6}]"));
        List<Item> items = new ArrayList<>();
        Result result = DataflowBuilder.from(Http.read(server.url("/"), Item.class, QUICK))
                .writer(items::add)
                .run();
        assertThat(items).containsExactly(new Item(1, "a"), new Item(6, "e"));
        assertThat(result.rejections()).extracting(Rejection::position).containsExactly(2L, 3L, 4L);
        assertThat(result.rejections().get(0).item()).isEqualTo("{\"id\":2}");
    }

    @Test
    void aLargeBodyThatBreaksOffRepeatsNoItem() {
        Reply large = Reply.json(items(0, 60_000));
        List<Long> ids = ids(read(serve(large.droppedHalfway(), large), QUICK));
        assertThat(ids).isEqualTo(LongStream.range(0, 60_000).boxed().toList());
    }

    @Test
    void aStepGivesEveryResultInOrderUnderAScale() {
        List<Reply> replies = List.of(
                Reply.json(items(1, 3)),
                Reply.status(204),
                Reply.json("[]"),
                Reply.status(404),
                Reply.status(200).body("OK"));
        TestServer server = serve(call -> replies.get(Integer.parseInt(call.query("n"))));
        List<String> rows = new ArrayList<>();
        Result result = DataflowBuilder.from(List.of(0, 1, 2, 3, 4))
                .expand(Http.results(Method.GET, n -> Request.to(server.url("/?n={}"), n), Row.class, QUICK))
                .scale(4)
                .writer(row -> rows.add(row.toString()))
                .run();
        assertThat(rows).containsExactly("{id=1}", "{id=2}", "{}", "{result=OK}");
        assertThat(result.filtered()).isEqualTo(1);
        assertThat(reason(result)).contains("answered 404");
    }

    @Test
    void aLookUpNeedsExactlyOneResult() {
        TestServer server = serve(call -> Reply.json(items(0, Long.parseLong(call.query("n")))));
        Result result = DataflowBuilder.from(List.of(0, 1, 2))
                .step(Http.lookUp(
                        Method.GET, n -> Request.to(server.url("/?n={}"), n), Row.class, (n, row) -> n, QUICK))
                .writer(Writers.discard())
                .run();
        assertThat(result.rejections()).extracting(Rejection::position).containsExactly(1L, 3L);
    }
}
