package dev.dataflow.actuator.internal;

import dev.dataflow.job.Job;
import dev.dataflow.job.JobActivity.Run;
import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.ActivityStore;
import dev.dataflow.runtime.internal.store.JobRows;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queue and the schedules at one moment. Each query has a bound, however many jobs the table holds.
 *
 * @param due how many queued jobs are past their time
 * @param waited how long the oldest of them has been
 */
record StoreSnapshot(long due, Duration waited, long running, long held, long workers, List<OfSchedule> schedules) {
    private static final int QUEUE_DEPTH = 100_000;
    private static final int MAX_SCHEDULES = 500;
    private static final int NEAR = 5;
    private static final int FAR = 1_000;

    private static final String QUEUE = """
            SELECT COUNT(*), MIN(run_at) FROM (
                SELECT run_at FROM {job} {by job_due} WHERE status = 'PENDING'
                ORDER BY priority DESC, run_at, id LIMIT %d) j
            WHERE run_at <= ?""".formatted(QUEUE_DEPTH);

    private static final String RUNNING =
            "SELECT COUNT(*) FROM {job} {by job_status} WHERE " + JobRows.withStatus(Job.Status.RUNNING);

    private static final String SCHEDULES =
            "SELECT id, type, next_run FROM {schedule} WHERE enabled = TRUE ORDER BY id LIMIT " + MAX_SCHEDULES;

    /**
     * @param delay how long ago its next slot was; zero if that is still to come
     * @param lastSuccess the epoch if none of its recent jobs completed
     * @param failing whether its last job to end failed
     */
    record OfSchedule(long id, String type, Duration delay, Instant lastSuccess, boolean failing) {}

    private record Queue(long due, @Nullable Instant oldest) {}

    private record Enabled(long id, String type, Instant nextRun) {}

    static StoreSnapshot read(StoreSql sql) {
        ActivityStore activity = new ActivityStore(sql);
        Instant now = sql.now();
        Queue queue = sql.list(QUEUE, row -> new Queue(row.number(), row.instantOrNull()), now)
                .get(0);
        return new StoreSnapshot(
                queue.due,
                queue.oldest == null ? Duration.ZERO : Duration.between(queue.oldest, now),
                sql.list(RUNNING, ResultRow::number).get(0),
                activity.held(FAR).size(),
                activity.liveWorkers().size(),
                sql.list(SCHEDULES, row -> new Enabled(row.number(), row.text(), row.instant())).stream()
                        .map(schedule -> read(activity, schedule, now))
                        .toList());
    }

    private static OfSchedule read(ActivityStore activity, Enabled schedule, Instant now) {
        List<Run> runs = activity.runsOfSchedule(schedule.id, Long.MAX_VALUE, NEAR);
        if (lastSuccess(runs).isEmpty()) {
            runs = activity.runsOfSchedule(schedule.id, Long.MAX_VALUE, FAR);
        }
        Duration delay = schedule.nextRun.isBefore(now) ? Duration.between(schedule.nextRun, now) : Duration.ZERO;
        boolean failing = runs.stream()
                .map(Run::status)
                .filter(Job.Status::hasEnded)
                .limit(1)
                .anyMatch(Job.Status.FAILED::equals);
        return new OfSchedule(
                schedule.id, schedule.type, delay, lastSuccess(runs).orElse(Instant.EPOCH), failing);
    }

    private static Optional<Instant> lastSuccess(List<Run> runs) {
        return runs.stream()
                .filter(run -> run.status() == Job.Status.COMPLETED)
                .flatMap(run -> Stream.ofNullable(run.endedAt()))
                .findFirst();
    }
}
