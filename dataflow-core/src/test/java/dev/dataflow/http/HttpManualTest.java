package dev.dataflow.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Step;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.TestServer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The examples of docs/http.md. */
class HttpManualTest {
    record Ticket(long id, String owner, BigDecimal price) {}

    record User(String email) {}

    record Notice(long ticket, String to) {}

    @Test
    void readsPagesAsRecords() {
        try (TestServer api = TestServer.start(call -> Reply.json(
                call.query("after") == null
                        ? "{\"data\": [{\"id\": 1, \"owner\": \"a\", \"price\": 0.10}], \"meta\": {\"next\": \"c2\"}}"
                        : "{\"data\": [{\"id\": 2, \"owner\": \"b\", \"price\": 7}], \"meta\": {\"next\": null}}"))) {
            String base = api.url("");
            String token = "letmein";
            List<Ticket> tickets = new ArrayList<>();

            HttpOptions options = HttpOptions.defaults()
                    .withAuth(Auth.bearer(token))
                    .withResultsAt("data")
                    .withPaging(Paging.cursor("after", "meta.next"));
            DataflowBuilder.from(Http.read(base + "/tickets", Ticket.class, options))
                    .writer(tickets::add)
                    .run();

            assertThat(tickets)
                    .containsExactly(new Ticket(1, "a", new BigDecimal("0.10")), new Ticket(2, "b", new BigDecimal(7)));
            assertThat(api.calls())
                    .allMatch(call -> call.header("Authorization").equals("Bearer letmein"));
        }
    }

    @Test
    void looksUpAndSends() {
        try (TestServer api = TestServer.start(call ->
                call.method().equals("GET") ? Reply.json("{\"email\": \"a@example.com\"}") : Reply.status(204))) {
            String base = api.url("");
            List<Ticket> tickets = List.of(new Ticket(1, "a/b", BigDecimal.ONE));
            HttpOptions options = HttpOptions.defaults();

            Step<Ticket, Notice> findOwner = Http.lookUp(
                    Method.GET,
                    ticket -> Request.to(base + "/users/{}", ticket.owner()),
                    User.class,
                    (ticket, user) -> new Notice(ticket.id(), user.email()),
                    options);
            Request notices = Request.to(base + "/notices");
            DataflowBuilder.from(tickets)
                    .step(findOwner)
                    .scale(16)
                    .writer(Http.write(Method.POST, notices::json, options))
                    .run();

            assertThat(api.calls())
                    .extracting(call -> call.method() + " " + call.target() + " " + call.body())
                    .containsExactly("GET /users/a%2Fb ", "POST /notices {\"ticket\":1,\"to\":\"a@example.com\"}");
        }
    }
}
