package dev.dataflow.dashboard.internal;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.dataflow.job.Figures;
import dev.dataflow.job.JobActivity;
import dev.dataflow.job.Jobs;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the overview page's data: what needs attention, the live workers, and the tables of figures. */
record OverviewRoutes(Dashboard.Sources sources, Duration lateAfter) {
    private static final Logger LOG = LoggerFactory.getLogger(OverviewRoutes.class);

    private record Page(
            @JsonUnwrapped JobActivity.Overview jobs,
            List<JobActivity.LiveWorker> workers,
            List<FigureTable> figures) {}

    /** @param lines null if they cannot be read: a feature whose server is down must not hide the jobs */
    private record FigureTable(
            String name,
            String label,
            String subject,
            List<Figures.Measure> measures,
            @Nullable List<Figures.Line> lines) {}

    List<HttpRoute> routes() {
        Jobs jobs = sources.jobs();
        JobActivity activity = jobs.activity();
        return List.of(
                HttpRoute.get("/api/overview", call -> call.json(page(activity))),
                HttpRoute.get("/api/workers", call -> call.json(activity.workers())),
                HttpRoute.get(
                        "/api/jobs/{id}/history", call -> call.json(activity.runsBefore(JobRoutes.jobOf(call, jobs)))));
    }

    private Page page(JobActivity activity) {
        return new Page(
                activity.overview(sources.schedules().list(), lateAfter),
                activity.workers(),
                sources.figures().stream().map(OverviewRoutes::table).toList());
    }

    private static FigureTable table(Figures figures) {
        List<Figures.Line> lines = null;
        try {
            lines = figures.read();
        } catch (RuntimeException e) {
            LOG.warn("The figures '{}' could not be read: {}", figures.name(), e.toString());
        }
        return new FigureTable(figures.name(), figures.label(), figures.subject(), figures.measures(), lines);
    }
}
