package dev.dataflow.runtime.internal.service;

import dev.dataflow.job.Job;
import dev.dataflow.job.JobActivity;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.Schedule;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.ActivityStore;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads the reports of {@link JobActivity} from the job store. */
record StoredActivity(StoreDatabase database) implements JobActivity {
    private static final Duration RECENT = Duration.ofHours(24);
    private static final int SHOWN = 20;
    private static final int LATEST = 8;
    private static final int HISTORY = 30;

    @Override
    public Overview overview(List<Schedule> schedules, Duration lateAfter) {
        return database.read(sql -> overview(sql, schedules, lateAfter));
    }

    private static Overview overview(StoreSql sql, List<Schedule> schedules, Duration lateAfter) {
        ActivityStore activity = new ActivityStore(sql);
        JobStore jobs = new JobStore(sql);
        Instant now = sql.now();
        Instant late = now.minus(lateAfter);
        Set<Long> failed = new HashSet<>(activity.failedUnscheduled(now.minus(RECENT), SHOWN));
        Set<Long> rejected = new HashSet<>(activity.rejectingUnscheduled(now.minus(RECENT), SHOWN));
        List<ScheduleRuns> scheduled = new ArrayList<>();
        for (Schedule schedule : schedules) {
            List<Run> runs = activity.runsOfSchedule(schedule.id(), Long.MAX_VALUE, SHOWN);
            runs.stream().filter(run -> run.status().hasEnded()).findFirst().ifPresent(last -> {
                if (last.status() == Job.Status.FAILED) {
                    failed.add(last.id());
                } else if (last.status() == Job.Status.COMPLETED && last.rejected() > 0) {
                    rejected.add(last.id());
                }
            });
            scheduled.add(new ScheduleRuns(
                    schedule, schedule.enabled() && schedule.nextRun().isBefore(late), runs));
        }
        rejected.removeIf(id -> !activity.hasRejectionsToReplay(id));
        return new Overview(
                now,
                find(jobs, failed),
                find(jobs, rejected),
                find(jobs, activity.held(SHOWN)),
                find(jobs, activity.dueBefore(late, SHOWN)),
                jobs.list(JobQuery.newest().withLimit(SHOWN).withStatus(Job.Status.RUNNING)),
                jobs.list(JobQuery.newest().withLimit(LATEST)),
                scheduled);
    }

    private static List<Job> find(JobStore jobs, Collection<Long> ids) {
        return ids.stream()
                .sorted(Comparator.reverseOrder())
                .flatMap(id -> jobs.find(id).stream())
                .map(StoredJob::job)
                .toList();
    }

    @Override
    public List<Run> runsBefore(Job job) {
        Long scheduleId = job.scheduleId();
        return database.read(sql -> scheduleId == null
                ? new ActivityStore(sql).runsOfType(job.type(), job.id(), HISTORY)
                : new ActivityStore(sql).runsOfSchedule(scheduleId, job.id(), HISTORY));
    }

    @Override
    public List<LiveWorker> workers() {
        return database.read(sql -> new ActivityStore(sql).liveWorkers());
    }
}
