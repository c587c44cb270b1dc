package dev.dataflow.dashboard.internal;

import dev.dataflow.job.Figures;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.internal.JsonShapes;
import dev.dataflow.job.internal.JsonShapes.Shape;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.ActivityStore;
import dev.dataflow.runtime.internal.store.JobStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What someone on call wants to know first. Each query reads a bounded number of jobs, however many there are. */
record OverviewReport(Dashboard.Sources sources, Duration lateAfter) {

    private static final Logger LOG = LoggerFactory.getLogger(OverviewReport.class);
    private static final Duration RECENT = Duration.ofHours(24);
    private static final int SHOWN = 20;

    List<HttpRoute> routes() {
        return List.of(
                HttpRoute.get("/api/overview", call -> call.json(read())),
                HttpRoute.get("/api/workers", call -> call.json(workers())),
                HttpRoute.get("/api/jobs/{id}/history", this::history));
    }

    private Shape read() {
        List<Schedule> schedules = sources.schedules().list();
        Shape overview = sources.database().read(sql -> read(sql, schedules));
        return overview.with("workers", workers())
                .with(
                        "figures",
                        sources.figures().stream().map(OverviewReport::table).toList());
    }

    private Shape read(StoreSql sql, List<Schedule> schedules) {
        ActivityStore activity = new ActivityStore(sql);
        JobStore jobs = new JobStore(sql);
        Instant now = sql.now();
        Instant late = now.minus(lateAfter);
        Set<Long> failed = new TreeSet<>(activity.failedUnscheduled(now.minus(RECENT), SHOWN));
        Set<Long> rejected = new TreeSet<>(activity.rejectingUnscheduled(now.minus(RECENT), SHOWN));
        List<Object> strips = new ArrayList<>();
        for (Schedule schedule : schedules) {
            List<ActivityStore.Run> runs = activity.runsOfSchedule(schedule.id(), Long.MAX_VALUE, SHOWN);
            runs.stream().filter(run -> run.status().hasEnded()).findFirst().ifPresent(last -> {
                if (last.status() == Job.Status.FAILED) {
                    failed.add(last.id());
                } else if (last.status() == Job.Status.COMPLETED && last.rejected() > 0) {
                    rejected.add(last.id());
                }
            });
            strips.add(new Shape()
                    .with("schedule", JsonShapes.schedule(schedule))
                    .with("late", schedule.enabled() && schedule.nextRun().isBefore(late))
                    .with("runs", runs.stream().map(OverviewReport::run).toList())
                    .toMap());
        }
        rejected.removeIf(id -> !activity.hasRejectionsToReplay(id));
        JobQuery newest = JobQuery.newest().withLimit(SHOWN);
        return new Shape()
                .with("now", now)
                .with("failed", shapes(find(jobs, failed)))
                .with("rejected", shapes(find(jobs, rejected)))
                .with("late", shapes(find(jobs, activity.dueBefore(late, SHOWN))))
                .with("running", shapes(jobs.list(newest.withStatus(Job.Status.RUNNING))))
                .with("latest", shapes(jobs.list(newest.withLimit(8))))
                .with("schedules", strips);
    }

    private static List<Job> find(JobStore jobs, Collection<Long> ids) {
        return ids.stream()
                .sorted(Comparator.reverseOrder())
                .flatMap(id -> jobs.find(id).stream())
                .map(stored -> stored.job())
                .toList();
    }

    private static List<Map<String, @Nullable Object>> shapes(List<Job> jobs) {
        return jobs.stream().map(job -> JsonShapes.job(job).toMap()).toList();
    }

    private void history(HttpExchange call) throws IOException {
        Job job = JobRoutes.jobOf(call, sources.jobs());
        Long scheduleId = job.scheduleId();
        List<ActivityStore.Run> runs = sources.database()
                .read(sql -> scheduleId == null
                        ? new ActivityStore(sql).runsOfType(job.type(), job.id(), 30)
                        : new ActivityStore(sql).runsOfSchedule(scheduleId, job.id(), 30));
        call.json(runs.stream().map(OverviewReport::run).toList());
    }

    private static Map<String, @Nullable Object> run(ActivityStore.Run run) {
        return new Shape()
                .with("id", run.id())
                .with("status", run.status())
                .with("startedAt", run.startedAt())
                .with("endedAt", run.endedAt())
                .with("read", run.read())
                .with("rejected", run.rejected())
                .toMap();
    }

    private List<Map<String, @Nullable Object>> workers() {
        return sources.database().read(sql -> new ActivityStore(sql).liveWorkers()).stream()
                .map(worker -> new Shape()
                        .with("name", worker.name())
                        .with("concurrency", worker.concurrency())
                        .with("startedAt", worker.startedAt())
                        .with("heartbeatAt", worker.heartbeatAt())
                        .toMap())
                .toList();
    }

    private static Map<String, @Nullable Object> table(Figures figures) {
        return new Shape()
                .with("name", figures.name())
                .with("label", figures.label())
                .with("subject", figures.subject())
                .with(
                        "measures",
                        figures.measures().stream()
                                .map(measure -> new Shape()
                                        .with("name", measure.name())
                                        .with("label", measure.label())
                                        .with("unit", measure.unit())
                                        .with("trouble", measure.trouble())
                                        .toMap())
                                .toList())
                .with("lines", lines(figures))
                .toMap();
    }

    /** Null if they cannot be read: a feature whose server is down must not hide the jobs. */
    private static @Nullable List<Map<String, @Nullable Object>> lines(Figures figures) {
        try {
            return figures.read().stream()
                    .map(line -> new Shape()
                            .with("name", line.name())
                            .with("values", line.values())
                            .toMap())
                    .toList();
        } catch (RuntimeException e) {
            LOG.warn("The figures '{}' could not be read: {}", figures.name(), e.toString());
            return null;
        }
    }
}
