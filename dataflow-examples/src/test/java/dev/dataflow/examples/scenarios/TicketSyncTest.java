package dev.dataflow.examples.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.job.Job;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Schedules;
import dev.dataflow.shipper.Shipping;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.SearchServer;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TicketSyncTest {

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void changesSinceTheLastGoodJobReachTheTableAndTheIndex(TestDatabase.Kind kind) throws IOException {
        try (SearchServer search = new SearchServer();
                TestServer api = TestServer.replying(
                        page(1, "open", "\"p2\""),
                        page(2, "open", "null"),
                        Reply.status(403),
                        page(1, "closed", "null"))) {
            String index = search.newIndex();
            try (Shop shop = new Shop(
                    kind,
                    "--dataflow.secrets.helpdesk=s3cret",
                    "--dataflow.shipper.elasticsearch.url=" + search.url(),
                    "--dataflow.shipper.models.ticket.index=" + index)) {
                Schedules schedules = shop.context.getBean(Schedules.class);
                long schedule = schedules
                        .add(ScheduleRequest.of("ticket-sync", "5 minutes")
                                .withOptions("{\"api\": \"%s\", \"token\": \"helpdesk\"}".formatted(api.url("/v1"))))
                        .id();

                Job first = runPending(shop);
                assertThat(first.error()).isNull();
                schedules.runNow(schedule);
                assertThat(runPending(shop).status()).isEqualTo(Job.Status.FAILED);
                schedules.runNow(schedule);
                assertThat(runPending(shop).counts().written()).isEqualTo(1);
                shop.context.getBean(Shipping.class).shipAll();

                String mark = first.scheduledFor().minus(Duration.ofMinutes(1)).toString();
                assertThat(api.calls())
                        .allMatch(call -> call.header("Authorization").equals("Bearer s3cret"))
                        .extracting(call -> call.query("updated_since"))
                        .containsExactly("1970-01-01T00:00:00Z", "1970-01-01T00:00:00Z", mark, mark);
                assertThat(shop.database.query("SELECT id, status FROM tickets ORDER BY id"))
                        .containsExactly(List.of("1", "closed"), List.of("2", "open"));
                assertThat(search.documents(index).values())
                        .extracting(document -> document.get("id") + " " + document.get("status"))
                        .containsExactly("1 closed", "2 open");
            }
        }
    }

    private static Job runPending(Shop shop) {
        shop.jobs.runPending();
        return shop.jobs.last(JobQuery.newest()).orElseThrow();
    }

    private static Reply page(int id, String status, String next) {
        return Reply.json("""
                {"data": [{"id": %d, "subject": "Printer", "status": "%s", "updated_at": "2024-01-31T10:00:00Z"}], "next": %s}
                """.formatted(id, status, next));
    }
}
