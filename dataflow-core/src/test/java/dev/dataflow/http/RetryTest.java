package dev.dataflow.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.Writers;
import dev.dataflow.http.internal.CallSettings;
import dev.dataflow.http.internal.RetryAfter;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RetryTest extends Calls {
    private static final Reply OK = Reply.json("[{\"id\":1}]");
    private static final HttpOptions IMPATIENT = QUICK.withTimeout(Duration.ofMillis(300));

    @Test
    void aGetOutlastsEveryPassingFault() {
        TestServer server = serve(
                Reply.status(408),
                Reply.status(429),
                Reply.status(500),
                Reply.drop(),
                OK.droppedHalfway(),
                Reply.hang(),
                OK.hangingHalfway(),
                OK);
        assertThat(ids(read(server, IMPATIENT.withRetries(9)))).containsExactly(1L);
    }

    @Test
    void retriesUsedUpFailTheJobAndTheEngineAddsNone() {
        TestServer server = serve(Reply.status(500).body("x".repeat(5_000)));
        assertThatThrownBy(() -> send(Method.GET, Request.to(server.url("/")), QUICK))
                .hasMessageContainingAll("item 1", "answered 500 on the last of 4 tries")
                .satisfies(failure -> assertThat(failure.getMessage()).hasSizeLessThan(450));
        assertThat(server.calls()).hasSize(4);
    }

    @Test
    void theTimeoutCoversTheBody() {
        assertThatThrownBy(() -> read(serve(OK.hangingHalfway()), IMPATIENT.withRetries(0)))
                .hasMessageContaining("timeout of 300 ms");
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403})
    void refusedCredentialsFailTheJob(int status) {
        TestServer server = serve(Reply.status(status));
        assertThatThrownBy(() -> post(server, QUICK)).hasMessageContainingAll("answered " + status, "credentials");
        assertThat(server.calls()).hasSize(1);
    }

    @Test
    void otherStatusesRejectTheItemUnlessExpected() {
        assertThat(reason(post(serve(Reply.status(422).body("{\"id\":\n\"taken\"}")), QUICK)))
                .endsWith("answered 422. It said: {\"id\": \"taken\"}");
        assertThat(reason(post(serve(OK), QUICK.withExpectedStatus(201)))).contains("200, which is not the expected");
        assertThat(post(serve(Reply.status(409)), QUICK.withExpectedStatus(201, 409))
                        .written())
                .isEqualTo(1);
    }

    @Test
    void aPostThatMayHaveArrivedIsNotSentAgainUnasked() {
        for (Reply fault : List.of(Reply.drop(), Reply.hang(), Reply.status(500), Reply.status(503))) {
            // The first call leaves a connection in the pool, on which the JDK's client would repeat a GET by itself.
            TestServer server = serve(OK, fault, OK);
            post(server, QUICK);
            assertThat(reason(post(server, IMPATIENT))).contains("outcome is unknown");
            assertThat(server.calls()).hasSize(2);
        }
    }

    @Test
    void aPostThatWasTurnedAwayIsSentAgain() {
        TestServer server = serve(call -> call.number() > 3
                ? OK
                : Reply.status(List.of(403, 413, 503).get(call.number() - 1)).header("Retry-After", "0"));
        assertThat(post(serve(Reply.status(429), OK), QUICK).written()).isEqualTo(1);
        assertThat(post(server, QUICK).written()).isEqualTo(1);
    }

    @Test
    void aPostThatIsSeenElsewhereMayHaveTakenEffectThoughThatPlaceIsMissing() {
        TestServer server = serve(Reply.status(303).header("Location", "/made"), Reply.status(404));
        Request request = Request.to(server.url("/")).json(1).header("Content-Type", "application/ld+json");
        assertThat(reason(send(Method.POST, request, QUICK))).contains("404", "may have taken effect");
        assertThat(server.calls().get(1).header("Content-Type")).isNull();
    }

    @Test
    void withRetriesAPostKeepsItsKeyAndTheNextGetsAnother() {
        TestServer server = serve(Reply.drop(), Reply.status(502), OK);
        post(server, QUICK.withRetries(2));
        post(server, QUICK.withRetries(2));
        send(Method.POST, Request.to(server.url("/")).header("idempotency-key", "mine"), QUICK);
        List<String> keys = server.calls().stream()
                .map(call -> call.header("Idempotency-Key"))
                .toList();
        assertThat(keys).hasSize(5).doesNotContainNull().endsWith("mine");
        assertThat(keys.subList(0, 3)).containsOnly(keys.get(0)).doesNotContain(keys.get(3));
    }

    @Test
    void aPostThatCouldNotConnectFailsTheJobInsteadOfEachItem() throws IOException {
        // Bound and not listening, so the port is ours and refuses.
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
            assertThatThrownBy(
                            () -> send(Method.POST, Request.to("http://127.0.0.1:" + reserved.getLocalPort()), QUICK))
                    .hasMessageContaining("could not connect on the last of 4 tries");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "3 | 3000",
                "Mon, 06 Nov 2034 08:49:44 GMT | 7000",
                "Mon, 06 Nov 2034 09:49:44 +0100 | 7000",
                "Monday, 06-Nov-34 08:49:44 GMT | 7000",
                "Mon Nov  6 08:49:44 2034 | 7000",
                "Mon, 06 Nov 2034 08:00:00 GMT | 1",
                "soon | 1",
                "99999999999999999999999 | 300000"
            })
    void retryAfterIsTakenInEveryFormUpToTheCap(String value, long millis) {
        HttpHeaders headers = HttpHeaders.of(
                Map.of("Retry-After", List.of(value), "Date", List.of("Mon, 06 Nov 2034 08:49:37 GMT")),
                (name, text) -> true);
        assertThat(((CallSettings) QUICK)
                        .waitBefore(0, RetryAfter.asked(headers).orElseThrow()))
                .hasMillis(millis);
    }

    @Test
    void waitsDouble() {
        assertThat(new CallSettings().waitBefore(3, Duration.ZERO))
                .isBetween(Duration.ofSeconds(8), Duration.ofSeconds(10));
    }

    @Test
    void aStopEndsAWaitAndAHungCall() {
        for (Reply slow : List.of(
                Reply.status(429).header("Retry-After", "200"),
                Reply.status(307).header("Location", "/later").header("Retry-After", "200"),
                Reply.hang())) {
            TestServer server = serve(slow, OK);
            AtomicInteger asked = new AtomicInteger();
            Result result = DataflowBuilder.from(Http.read(server.url("/"), Row.class, QUICK))
                    .writer(Writers.discard())
                    .build()
                    .run(RunOptions.defaults()
                            .withStopSignal(() -> !server.calls().isEmpty() && asked.incrementAndGet() > 3));
            assertThat(result.stopped()).isTrue();
            assertThat(result.rejections()).isEmpty();
            assertThat(server.calls()).hasSize(1);
        }
    }

    @Test
    void aDryRunSendsNothingThatHasEffects() {
        TestServer server = serve(OK);
        Request request = Request.to(server.url("/"));
        RunOptions dry = RunOptions.defaults().withDryRun();
        DataflowBuilder.from(List.of(1))
                .expand(Http.results(Method.DELETE, item -> request, Row.class, QUICK))
                .writer(Http.write(Method.PUT, item -> request, QUICK))
                .build()
                .run(dry);
        Function<HttpOptions, Dataflow> search =
                options -> DataflowBuilder.from(Http.read(Method.POST, request, Row.class, options))
                        .writer(Writers.discard())
                        .build();
        assertThatThrownBy(() -> search.apply(QUICK).run(dry)).hasMessageContaining("A dry run does not send POST");
        assertThat(server.calls()).isEmpty();

        assertThat(search.apply(QUICK.withoutEffects()).run(dry).preview()).containsExactly("{\"id\":1}");
        assertThat(search.apply(QUICK).run().written()).isEqualTo(1);
    }
}
