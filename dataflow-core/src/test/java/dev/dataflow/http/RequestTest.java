package dev.dataflow.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.http.internal.RequestSpec;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.TestServer;
import java.net.URLDecoder;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestTest extends Calls {
    @Test
    void anyTextArrivesAsTheSameText() {
        TestServer server = serve(Reply.status(204));
        List<String> pieces = List.of(
                "\"", "'", "{}", "{{ x }}", "${HOME}", "&a=b", "/", "../", "\r\n", "?", "#", "%2e", "%", "+", " ", "@",
                "\\", "$1", ";", "é", "😀", "*", "//");
        Random random = new Random(5);
        List<String> texts = Stream.generate(() -> random.ints(1 + random.nextInt(4), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining()))
                .limit(150)
                .toList();

        DataflowBuilder.from(texts)
                .writer(Http.write(
                        Method.POST,
                        text -> Request.to(server.url("/a/{}/z?p={}"), text, text)
                                .query("q", text)
                                .json(List.of(text)),
                        QUICK))
                .run();

        assertThat(server.calls()).hasSameSizeAs(texts).allSatisfy(call -> {
            String text = texts.get(call.number() - 1);
            assertThat(Stream.of(call.path().split("/", -1)).map(segment -> URLDecoder.decode(segment, UTF_8)))
                    .containsExactly("", "a", text, "z");
            assertThat(call.query("p")).isEqualTo(text);
            assertThat(call.query("q")).isEqualTo(text);
            assertThat(PlainJson.read(call.body())).isEqualTo(List.of(text));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", ".."})
    void aValueCannotNameAnotherResource(String value) {
        assertThatThrownBy(() -> Request.to("http://localhost/users/{}?x=1", value))
                .isInstanceOf(RejectedItemException.class);
        assertThat(((RequestSpec) Request.to("http://localhost/users/x{}?q={}", value, value)).uri())
                .hasToString("http://localhost/users/x" + value + "?q=" + value);
    }

    @Test
    void dotsCannotBePiecedTogether() {
        assertThatThrownBy(() -> Request.to("http://localhost/a/{}{}/b", ".", "."))
                .isInstanceOf(RejectedItemException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{}", "http://{}/a", "http://localhost{}", "http://localhost:{}/a", "http://a.{}/", "http:{}"})
    void aValueCannotChooseTheHost(String template) {
        assertThatThrownBy(() -> Request.to(template, "x"))
                .isInstanceOf(DataflowException.class)
                .hasMessageContaining("host");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\r\nX-Other: 1", "a\n", "\0", "Zoë"})
    void aValueThatAHeaderCannotCarryRejectsTheItem(String value) {
        assertThatThrownBy(() -> Request.to("http://localhost/").header("X-Name", value))
                .isInstanceOf(RejectedItemException.class)
                .hasMessageContaining("X-Name")
                .hasMessageNotContaining(value);
    }

    @Test
    void nullIsNeverSentAsText() {
        assertThatThrownBy(() -> Request.to("http://localhost/").query("since", null))
                .hasMessageContaining("'since' is null");
    }

    @Test
    void urlsAreTakenAsPeopleTypeThem() {
        assertThat(RequestSpec.to(" http://localhost/a b/é?f[x]=5%&g=%20|#top\n")
                        .uri())
                .hasToString("http://localhost/a%20b/%C3%A9?f%5Bx%5D=5%25&g=%20%7C");
        assertThatThrownBy(() -> Request.to("localhost/?key=hunter2")).hasMessageNotContaining("hunter2");
    }

    @Test
    void aUserInTheUrlBecomesBasicAuthentication() {
        TestServer server = serve(Reply.json("[]"));
        read(Request.to(server.url("/").replace("//", "//ann:p%40ss@")), QUICK);
        read(server, QUICK.withAuth(Auth.basic("ann", "p@ss")));
        assertThat(server.calls())
                .extracting(call -> call.header("Authorization"))
                .containsExactly("Basic YW5uOnBAc3M=", "Basic YW5uOnBAc3M=");
    }
}
