package dev.dataflow.dashboard.internal;

import dev.dataflow.job.Jobs;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.Schedules;
import java.io.IOException;
import java.util.List;

/** The dashboard's endpoints that list, pause, resume and run schedules. */
record ScheduleRoutes(Schedules schedules, Jobs jobs) {

    List<HttpRoute> routes() {
        return List.of(
                HttpRoute.get("/api/schedules", call -> call.json(schedules.list())),
                HttpRoute.get("/api/schedules/{id}", call -> call.json(scheduleOf(call))),
                HttpRoute.post("/api/schedules/{id}/pause", call -> setEnabled(call, false)),
                HttpRoute.post("/api/schedules/{id}/resume", call -> setEnabled(call, true)),
                HttpRoute.post("/api/schedules/{id}/run-now", this::runNow));
    }

    private Schedule scheduleOf(HttpExchange call) {
        return HttpStatusException.as(404, () -> schedules.get(call.id()));
    }

    private void setEnabled(HttpExchange call, boolean enabled) throws IOException {
        long id = scheduleOf(call).id();
        call.json(HttpStatusException.as(409, () -> schedules.setEnabled(id, enabled)));
    }

    private void runNow(HttpExchange call) throws IOException {
        long id = scheduleOf(call).id();
        call.queued(jobs.get(HttpStatusException.as(409, () -> schedules.runNow(id))));
    }
}
