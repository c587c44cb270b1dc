package dev.dataflow.dashboard.internal;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.RowChange;
import dev.dataflow.RunOptions;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.Jobs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The dashboard's endpoints that show a job's first changes, and queue its approval or its undo. */
record ChangeRoutes(Jobs jobs) {
    List<HttpRoute> routes() {
        return List.of(
                HttpRoute.get("/api/jobs/{id}/changes", this::list, "limit"),
                HttpRoute.post("/api/jobs/{id}/approve", this::approve, "attempt"),
                HttpRoute.post("/api/jobs/{id}/undo", this::undo));
    }

    private void list(HttpExchange call) throws IOException {
        long id = JobRoutes.jobOf(call, jobs).id();
        int limit = call.query().limit(100, 500);
        List<Map<String, @Nullable Object>> first = new ArrayList<>();
        DataflowBuilder.from(HttpStatusException.as(409, () -> jobs.changes(id)))
                .writer((RowChange change) -> first.add(JobJson.of(change)))
                .build()
                .run(RunOptions.defaults().withLimit(limit));
        call.json(first);
    }

    private void approve(HttpExchange call) throws IOException {
        Job job = JobRoutes.jobOf(call, jobs);
        Long seen = call.query().positive("attempt");
        if (seen != null && seen != job.attempt()) {
            throw new HttpStatusException(409, "Job %d has run again since. Look at it once more.".formatted(job.id()));
        }
        call.queued(HttpStatusException.as(409, () -> jobs.queueApproval(job.id())));
    }

    private void undo(HttpExchange call) throws IOException {
        long id = JobRoutes.jobOf(call, jobs).id();
        call.queued(jobs.get(HttpStatusException.as(409, () -> jobs.addUndo(id))));
    }
}
