package dev.dataflow.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.dashboard.internal.Dashboard;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Schedules;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ApiTest {

    private static Site site;
    private static Jobs jobs;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        site = new Site(TestDatabase.Kind.SQLITE);
        jobs = site.bean(Jobs.class);
    }

    @AfterAll
    static void stop() throws IOException {
        site.close();
    }

    @Test
    void aKeyQueuesOneJobWhoseStateIsTheCommandLinesJson() throws IOException {
        String body = "{\"type\": \"orders\", \"options\": %s}".formatted(Site.options(folder, false, "1,10"));
        // What curl -d declares.
        String[] headers = {"Idempotency-Key", "night-1", "Content-Type", "application/x-www-form-urlencoded"};

        Site.Answer first = site.post("/jobs", body, headers);
        long id = first.json(202).get("id").asLong();
        assertThat(first.header("Location")).isEqualTo("/shop/dataflow/api/jobs/" + id);
        assertThat(site.post("/jobs", body, headers).json(202).get("id").asLong())
                .isEqualTo(id);
        assertThat(site.post("/jobs", "{\"type\": \"endless\"}", headers).error(422))
                .contains("job " + id);

        jobs.runPending();
        assertThat(site.get("/jobs/" + id).text(200))
                .isEqualTo(PlainJson.write(JobJson.of(jobs.get(id))))
                .contains("\"status\":\"COMPLETED\"", "\"scheduleId\":null", "\"written\":1");
    }

    @Test
    void aWrongRequestIsToldWhatToMendAndQueuesNothing() {
        List<Job> before = jobs.list(JobQuery.newest());
        Map.of(
                        "", "not a JSON object",
                        "{\"type\": ", "not valid JSON",
                        "{}", "'type' is required",
                        "{\"type\": \"order\"}", "Did you mean 'orders'",
                        "{\"type\": \"orders\"}", "'from' (path) is required",
                        "{\"type\": \"endless\", \"dryrun\": true}", "Did you mean 'dryRun'",
                        "{\"type\": \"endless\", \"dryRun\": \"yes\"}", "true or false",
                        "{\"type\": \"endless\", \"priority\": 9999999999}", "a whole number",
                        "{\"type\": \"endless\", \"at\": \"soon\"}", "not a time")
                .forEach((body, message) ->
                        assertThat(site.post("/jobs", body).error(400)).contains(message));
        assertThat(site.post("/jobs", " ".repeat((1 << 20) + 1)).error(413)).contains("1 MiB");
        assertThat(jobs.list(JobQuery.newest())).isEqualTo(before);

        assertThat(site.get("/jobs?status=broken").error(400)).contains("FAILED");
        assertThat(site.get("/jobs?limit=0").error(400)).contains("from 1 to 1000");
        assertThat(site.get("/jobs?schedule=1").error(400)).contains("scheduleId");
        assertThat(site.get("/jobs/999999").error(404)).contains("no job 999999");
        assertThat(site.get("/jobs/99999999999999999999").error(404)).contains("openapi.json");
        assertThat(site.post("/schedules/999999/pause", "").error(404)).contains("999999");
        assertThat(site.get("/jobs/1/cancel").error(405)).contains("POST");
    }

    @Test
    void jobsAreFilteredPagedCancelledAndRetried() {
        String later = "{\"type\": \"endless\", \"at\": \"2999-01-01T00:00:00Z\"}";
        long older = site.post("/jobs", later).json(202).get("id").asLong();
        long newer = site.post("/jobs", later).json(202).get("id").asLong();

        assertThat(ids(site.get("/jobs?type=endless&status=pending&limit=1").json(200)))
                .containsExactly(newer);
        assertThat(ids(site.get("/jobs?status=PENDING&beforeId=" + newer).json(200)))
                .containsExactly(older);
        assertThat(site.post("/jobs/" + older + "/retry", "").error(409)).contains("pending");
        assertThat(site.post("/jobs/" + older + "/cancel", "").text(200)).contains("CANCELLED");
        assertThat(site.post("/jobs/" + older + "/retry?fromStart=true", "").text(200))
                .contains("PENDING");
        jobs.cancel(older);
        jobs.cancel(newer);
    }

    @Test
    void aHeldJobIsShownToReadersAndApprovedAndUndoneOnlyByActors() {
        OpenApi document = new OpenApi(site);
        long id = site.relabel("fancy");
        String job = "/jobs/" + id;
        assertThat(ids(site.get("/overview").json(200).get("held"))).containsExactly(id);
        assertThat(site.get(job + "/changes?limit=1")
                        .json(200)
                        .at("/0/after/label")
                        .asString())
                .isEqualTo("fancy");
        for (String action : List.of("/approve", "/undo")) {
            assertThat(site.send("POST", "/dataflow/api" + job + action, "", Site.READER)
                            .status())
                    .isEqualTo(403);
        }
        assertThat(site.post(job + "/undo", "").error(409)).contains("is held");
        assertThat(site.post(job + "/approve?attempt=2", "").error(409)).contains("has run again");

        document.check("post", "/jobs/{id}/approve", id, "");
        assertThat(site.post(job + "/approve", "").error(409)).contains("pending");
        jobs.runPending();
        assertThat(site.database.value("SELECT label FROM labels")).isEqualTo("fancy");
        document.check("post", "/jobs/{id}/undo", id, "");
        jobs.runPending();
        assertThat(site.database.value("SELECT label FROM labels")).isEqualTo("plain");
    }

    @Test
    void rejectionsAreExportedCorrectedAndReplayedOnce() throws IOException {
        long id = site.importOrders(folder, "11,1", "12,twelve", "13,=1+2").id();
        String job = "/jobs/" + id;
        assertThat(ids(site.get("/overview").json(200).get("rejected"))).contains(id);
        assertThat(site.get(job + "/rejections?after=1").json(200).values())
                .extracting(it -> it.at("/item/amount").asString())
                .containsExactly("=1+2");

        String csv = site.get(job + "/rejections.csv").text(200);
        assertThat(csv).contains("13,'=1+2");
        assertThat(site.post(job + "/replay", "id,amount\n12,12\n").error(409)).startsWith("The file has no column");
        assertThat(site.post(job + "/replay", "", "Content-Type", "text/csv").error(409))
                .startsWith("The file");

        String corrected = csv.replace("12,twelve", "12,12").replace("13,'=1+2", "13,3");
        assertThat(site.post(job + "/replay", corrected).text(202)).contains("PENDING");
        jobs.runPending();
        assertThat(site.database.value("SELECT sum(amount) FROM orders WHERE id IN (12, 13)"))
                .isEqualTo("15");
        assertThat(site.post(job + "/replay", corrected).error(409)).contains("already");
        assertThat(ids(site.get("/overview").json(200).get("rejected"))).doesNotContain(id);
    }

    @Test
    void theRejectionsOfPartitionsAreTheirJobs() {
        site.database.execute(
                "CREATE TABLE source (id INTEGER PRIMARY KEY)",
                "CREATE TABLE evens (id INTEGER CHECK (id % 2 = 0))",
                "INSERT INTO source VALUES (1), (2), (3), (4), (5), (6), (7), (8)");
        long id = jobs.execute(JobRequest.of("ranges")).id();

        assertThat(site.get("/jobs?parentId=" + id).json(200)).hasSize(2);
        assertThat(site.get("/jobs/" + id + "/rejections?after=1&limit=2")
                        .json(200)
                        .values())
                .extracting(it -> it.get("number") + " at " + it.get("position") + ": " + it.at("/item/id"))
                .containsExactly("2 at 3: 3", "3 at 5: 5");
        assertThat(ids(site.get("/overview").json(200).get("rejected"))).contains(id);
    }

    @Test
    void aScheduleNeedsAttentionWhileItIsLateOrItsLastJobFailed() throws IOException {
        Schedules schedules = site.bean(Schedules.class);
        long id = schedules
                .add(ScheduleRequest.of("orders", "1d")
                        .withOptions(Site.options(folder, false, "21,1"))
                        .withFirstRun(Instant.now().minusSeconds(3_600)))
                .id();
        assertThat(site.get("/overview").text(200)).contains("\"late\":true");
        assertThat(site.post("/schedules/" + id + "/pause", "").text(200)).contains("\"enabled\":false");
        assertThat(site.get("/overview").text(200)).doesNotContain("\"late\":true");
        site.post("/schedules/" + id + "/resume", "").text(200);

        site.bean(Shop.Orders.class).closed.set(true);
        jobs.runPending();
        site.bean(Shop.Orders.class).closed.set(false);
        long failed =
                jobs.last(JobQuery.newest().withScheduleId(id)).orElseThrow().id();
        assertThat(ids(site.get("/overview").json(200).get("failed"))).contains(failed);

        long next = site.post("/schedules/" + id + "/run-now", "")
                .json(202)
                .get("id")
                .asLong();
        jobs.runPending();
        assertThat(ids(site.get("/overview").json(200).get("failed"))).doesNotContain(failed);
        assertThat(ids(site.get("/jobs/" + next + "/history").json(200))).containsExactly(failed);
        schedules.remove(id);
    }

    @Test
    void theOverviewKeepsItsMembersInOrder() {
        JsonNode overview = site.get("/overview").json(200);

        assertThat(overview.propertyNames())
                .containsExactly(
                        "now",
                        "failed",
                        "rejected",
                        "held",
                        "late",
                        "running",
                        "latest",
                        "schedules",
                        "workers",
                        "figures");
        assertThat(overview.at("/figures/0").propertyNames())
                .containsExactly("name", "label", "subject", "measures", "lines");
        assertThat(overview.at("/figures/0/measures/0").propertyNames())
                .containsExactly("name", "label", "unit", "trouble");
    }

    @Test
    void figuresThatCannotBeReadHideNothingElse() {
        assertThat(site.get("/overview").text(200)).contains("{\"name\":\"road\",\"values\":[1234]}");
        site.bean(Shop.Queues.class).down.set(true);
        assertThat(site.get("/overview").text(200)).contains("\"lines\":null");
        site.bean(Shop.Queues.class).down.set(false);
    }

    @Test
    void springBootsDefaultChainStillGuardsTheApplication() {
        assertThat(site.send("GET", "/own", "", "Accept", "application/json").status())
                .isEqualTo(401);
        assertThat(site.send("GET", "/dataflow/../own", "", Site.ACTOR).status())
                .isIn(400, 401, 302);
    }

    @Test
    void theOpenApiDocumentHasExactlyTheRoutesAndTheirParameters() {
        List<String> routes = site.bean(Dashboard.class).routes().stream()
                .filter(route -> route.path().startsWith("/api/"))
                .map(route -> route.method() + " " + route.path().substring(4) + " " + route.parameters())
                .toList();
        assertThat(new OpenApi(site).operations()).containsExactlyInAnyOrderElementsOf(routes);
    }

    @Test
    void everyAnswerIsAsTheOpenApiDocumentSays() throws IOException {
        OpenApi document = new OpenApi(site);
        Schedules schedules = site.bean(Schedules.class);
        site.importOrders(folder, "31,1");
        long rejecting = site.importOrders(folder, "32,1", "33,bad").id();
        long schedule = schedules.add(ScheduleRequest.of("endless", "1d")).id();

        long queued = document.check("post", "/schedules/{id}/run-now", schedule, "")
                .get("id")
                .asLong();
        document.check("post", "/jobs/{id}/cancel", queued, "");
        document.check("post", "/jobs/{id}/retry", queued, "");
        long replay = document.check("post", "/jobs/{id}/replay", rejecting, "")
                .get("id")
                .asLong();
        document.check("post", "/schedules/{id}/resume", schedule, "");
        document.check("post", "/schedules/{id}/pause", schedule, "");
        long added = document.check("post", "/jobs", 0, "{\"type\": \"endless\"}")
                .get("id")
                .asLong();
        long held = site.relabel("described");
        for (String path : document.jsonQueries()) {
            document.check(
                    "get",
                    path,
                    path.endsWith("/changes") ? held : path.startsWith("/jobs") ? rejecting : schedule,
                    "");
        }
        jobs.cancel(held);
        jobs.cancel(queued);
        jobs.cancel(added);
        jobs.cancel(replay);
        schedules.remove(schedule);
    }

    private static List<Long> ids(JsonNode list) {
        return list.values().stream().map(it -> it.get("id").asLong()).toList();
    }
}
