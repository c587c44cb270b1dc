package dev.dataflow.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.Writers;
import dev.dataflow.http.internal.BasicAuth;
import dev.dataflow.http.internal.RequestSpec;
import dev.dataflow.http.internal.RetryingCaller;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.TestServer;
import java.net.URI;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest extends Calls {
    private static final Reply OK = Reply.json("[{\"id\":1}]");
    private static final HttpOptions BEARER = QUICK.withAuth(Auth.bearer("bearer-secret\n"));

    private static Request keyed(TestServer server) {
        return Request.to(server.url("/hook/path-secret?key=query%2Fsecret")).header("X-Api-Key", "header-secret");
    }

    private static Reply redirect(int status, String location) {
        return Reply.status(status).header("Location", location);
    }

    @Test
    void credentialsFollowARedirectWithinTheOrigin() {
        TestServer server = serve(redirect(301, "../new place"), OK);
        read(keyed(server), BEARER);
        TestServer.Call second = server.calls().get(1);
        assertThat(second.target()).isEqualTo("/new%20place");
        assertThat(second.headers())
                .containsEntry("Authorization", "Bearer bearer-secret")
                .containsKey("X-Api-Key");
    }

    @Test
    void credentialsNeverReachAnotherOrigin() {
        TestServer other = serve(call -> Reply.json(items(call.number(), call.number() + 1L)));
        read(keyed(serve(redirect(302, other.url("/a")))), BEARER);
        read(
                keyed(serve(Reply.json("[0]").header("Link", "<" + other.url("/b") + ">; rel=next"))),
                BEARER.withPaging(Paging.linkHeader()));
        TestServer moved = serve(redirect(307, other.url("/c")));
        assertThatThrownBy(() -> post(moved, BEARER)).hasMessageContaining("a body is not sent to another origin");

        assertThat(other.calls()).hasSize(2);
        assertThat(other.calls().toString()).doesNotContain("secret");
    }

    @Test
    void noRedirectLeavesEncryption() {
        assertThatThrownBy(() ->
                        RetryingCaller.follow(RequestSpec.to("https://localhost/"), URI.create("http://localhost/")))
                .hasMessageContaining("not encrypted");
    }

    @Test
    void aRedirectNeverTurnsAWriteIntoARead() {
        assertThatThrownBy(() -> post(serve(redirect(301, "/new"), OK), QUICK)).hasMessageContaining("answered 301");
        TestServer server = serve(redirect(308, "/new"), redirect(303, "/made"), OK);
        post(server, QUICK);
        assertThat(server.calls())
                .extracting(call -> call.method() + call.target() + call.body())
                .containsExactly("POST/items{\"id\":1}", "POST/new{\"id\":1}", "GET/made");
        assertThatThrownBy(() -> read(serve(redirect(302, "/items")), QUICK)).hasMessageContaining("too often");
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 400, 401, 403, 500})
    void secretsThatAServerRepeatsReachNoMessage(int status) {
        TestServer server = serve(call -> Reply.status(status)
                .body(String.join(
                        " ",
                        call.query("key"),
                        call.target(),
                        call.header("X-Api-Key"),
                        call.header("Authorization"))));
        assertThatThrownBy(() -> read(keyed(server), BEARER))
                .hasMessageContaining("answered " + status)
                .satisfies(failure -> {
                    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                        assertThat(cause.toString()).doesNotContain("secret");
                    }
                });
    }

    @Test
    void formValuesThatAServerRepeatsReachNoRejection() {
        TestServer server = serve(call -> Reply.status(400).body(call.body()));
        Request login = Request.to(server.url("/")).form(Map.of("password", "100% secret"));
        assertThat(reason(send(Method.POST, login, QUICK))).endsWith("password=***");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"user\":{\"keys\":[\"a secret\"]},\"pin\":987654}",
                "{\"password\":\"\\\"secret\\\" \\u00e9/\"}",
                "{\"query\":\"{ login(token: \\\"my-secret\\\") }\"}",
                "<login pin='987654'><password>a secret</password></login>",
                "my-secret"
            })
    void valuesOfABodyThatAServerRepeatsReachNoRejection(String body) {
        TestServer server = serve(
                call -> Reply.status(400).body("Refused: " + call.body().replace("my-secret", "my\\u002dsecret")));
        Request login = Request.to(server.url("/")).body(body, "application/json");
        assertThat(reason(send(Method.POST, login, QUICK)))
                .contains("Refused: ", "***")
                .doesNotContain("secret", "987654");
    }

    private TestServer tokens(int life) {
        return serve(call -> Reply.json("{\"access_token\":\"t%d\",\"expires_in\":%d}".formatted(call.number(), life)));
    }

    private static HttpOptions oauth(TestServer tokens) {
        return QUICK.withAuth(Auth.clientCredentials(tokens.url("/token"), "app", "a:secret", Map.of("scope", "r w")));
    }

    @Test
    void callsInFlightShareOneTokenAndOneRenewal() {
        TestServer tokens = tokens(3600);
        TestServer api = serve(call ->
                call.number() > 20 && call.header("Authorization").equals("Bearer t1") ? Reply.status(401) : OK);
        Result result = DataflowBuilder.from(IntStream.range(0, 60).boxed())
                .step(Http.send(Method.POST, item -> Request.to(api.url("/")), oauth(tokens)))
                .scale(8)
                .writer(Writers.discard())
                .run();
        assertThat(result.written()).isEqualTo(60);
        assertThat(tokens.calls()).hasSize(2).allSatisfy(call -> {
            assertThat(call.body()).isEqualTo("scope=r%20w&grant_type=client_credentials");
            assertThat(call.header("Authorization")).isEqualTo(BasicAuth.header("app:a%3Asecret"));
        });
    }

    @Test
    void aTokenIsRenewedBeforeItRunsOut() {
        TestServer api = serve(OK);
        HttpOptions options = oauth(tokens(0));
        read(api, options);
        read(api, options);
        assertThat(api.calls())
                .extracting(call -> call.header("Authorization"))
                .containsExactly("Bearer t1", "Bearer t2");
    }

    @Test
    void aFreshTokenThatIsRefusedFailsTheJob() {
        TestServer api = serve(Reply.status(401));
        assertThatThrownBy(() -> post(api, oauth(tokens(3600)))).hasMessageContaining("answered 401");
        assertThat(api.calls()).hasSize(2);
    }

    @Test
    void aRefusedClientFailsTheJob() {
        TestServer tokens = serve(Reply.status(400).body("invalid_client a:secret"));
        assertThatThrownBy(() -> post(serve(OK), oauth(tokens)))
                .hasMessageContainingAll("Could not get an access token", "invalid_client")
                .hasMessageNotContaining("secret");
    }
}
