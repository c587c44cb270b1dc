package dev.dataflow.dashboard.internal;

import dev.dataflow.UsageException;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The dashboard's endpoints that list, queue, show, cancel and retry jobs. */
record JobRoutes(Jobs jobs) {

    private static final List<String> MEMBERS =
            List.of("type", "options", "at", "priority", "after", "slot", "limit", "dryRun");

    List<HttpRoute> routes() {
        return List.of(
                HttpRoute.get("/api/types", call -> call.json(jobs.types())),
                HttpRoute.get("/api/jobs", this::list, "status", "type", "scheduleId", "parentId", "beforeId", "limit"),
                HttpRoute.post("/api/jobs", this::add),
                HttpRoute.get("/api/jobs/{id}", call -> call.json(jobOf(call, jobs))),
                HttpRoute.get("/api/jobs/{id}/log", this::log),
                HttpRoute.post("/api/jobs/{id}/cancel", call -> change(call, jobs::cancel)),
                HttpRoute.post(
                        "/api/jobs/{id}/retry",
                        call -> change(call, call.query().flag("fromStart") ? jobs::retryFromStart : jobs::retry),
                        "fromStart"));
    }

    static Job jobOf(HttpExchange call, Jobs jobs) {
        return HttpStatusException.as(404, () -> jobs.get(call.id()));
    }

    private void list(HttpExchange call) throws IOException {
        RequestFields given = call.query();
        int limit = given.limit(50, 1_000);
        call.json(jobs.list(new JobQuery(
                given.choice("status", Job.Status.class),
                given.text("type"),
                given.positive("scheduleId"),
                given.positive("parentId"),
                given.positive("beforeId"),
                limit)));
    }

    private void add(HttpExchange call) throws IOException {
        JobRequest request = requestOf(call.body().only(MEMBERS), call.request().getHeader("Idempotency-Key"));
        Job job = jobs.get(jobs.add(request));
        if (request.key() != null && !isAnswerTo(request, job)) {
            throw new HttpStatusException(
                    422,
                    "This Idempotency-Key belongs to job %d, which is a different request. Use a new key."
                            .formatted(job.id()));
        }
        call.queued(job);
    }

    private static JobRequest requestOf(RequestFields body, @Nullable String key) {
        String type = body.text("type");
        if (type == null) {
            throw new UsageException("The member 'type' is required. api/types lists the types.");
        }
        Long priority = body.number("priority", Integer.MIN_VALUE, Integer.MAX_VALUE);
        Instant slot = body.time("slot");
        return new JobRequest(
                type,
                Objects.requireNonNullElse(body.text("options"), "{}"),
                body.time("at"),
                priority == null ? null : priority.intValue(),
                body.positive("after"),
                slot == null ? null : slot.atZone(ZoneId.systemDefault()),
                body.positive("limit"),
                body.flag("dryRun"),
                key,
                null);
    }

    private boolean isAnswerTo(JobRequest request, Job job) {
        JobRequest stored = jobs.check(request);
        return job.type().equals(stored.type())
                && job.dryRun() == stored.dryRun()
                && job.options().equals(stored.options());
    }

    private void log(HttpExchange call) throws IOException {
        call.json(HttpStatusException.as(404, () -> jobs.log(call.id())));
    }

    private void change(HttpExchange call, LongFunction<Job> change) throws IOException {
        long id = jobOf(call, jobs).id();
        call.json(HttpStatusException.as(409, () -> change.apply(id)));
    }
}
