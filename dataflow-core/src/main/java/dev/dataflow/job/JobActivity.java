package dev.dataflow.job;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reports on recent jobs and live workers, for a status page. No report reads more jobs as the store grows. */
public interface JobActivity {

    /**
     * @param schedules those whose runs to look at
     * @param lateAfter how long a slot or a queued job may wait before it is late
     */
    Overview overview(List<Schedule> schedules, Duration lateAfter);

    /** The 30 runs before this job, newest first: of its schedule, or else of its type. */
    List<Run> runsBefore(Job job);

    List<LiveWorker> workers();

    /**
     * What someone on call wants to know first. Each list of jobs is short, and has the newest first.
     *
     * @param now by the store's clock
     * @param failed each schedule's last job if it failed, and the other jobs that failed in the last 24 hours
     * @param rejected likewise, the completed jobs with rejections that no replay has taken
     * @param held the jobs that wait for approval
     * @param late queued jobs that should have started
     */
    record Overview(
            Instant now,
            List<Job> failed,
            List<Job> rejected,
            List<Job> held,
            List<Job> late,
            List<Job> running,
            List<Job> latest,
            List<ScheduleRuns> schedules) {}

    /** A schedule, whether its next slot is late, and its last runs, newest first. */
    record ScheduleRuns(Schedule schedule, boolean late, List<Run> runs) {}

    /** A job in brief. Dry runs, replays and partitions are not runs: their figures compare with nothing. */
    record Run(
            long id,
            Job.Status status,
            @Nullable Instant startedAt,
            @Nullable Instant endedAt,
            long read,
            long rejected) {}

    /** A process that runs jobs, and whose lease has not ended. */
    record LiveWorker(String name, int concurrency, Instant startedAt, Instant heartbeatAt) {}
}
