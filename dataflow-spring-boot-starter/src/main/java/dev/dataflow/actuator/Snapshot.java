package dev.dataflow.actuator;

import dev.dataflow.store.Columns;
import dev.dataflow.store.Sql;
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
record Snapshot(long due, Duration waited, long running, long workers, List<OfSchedule> schedules) {
    private static final int QUEUE_DEPTH = 100_000;
    private static final int MAX_SCHEDULES = 500;
    private static final int NEAR = 5;
    private static final int FAR = 1_000;

    private static final String QUEUE = """
            SELECT COUNT(*), MIN(run_at) FROM (
                SELECT run_at FROM {job} {by job_due} WHERE status = 'PENDING'
                ORDER BY priority DESC, run_at, id LIMIT %d) j
            WHERE run_at <= ?""".formatted(QUEUE_DEPTH);

    // SQLite needs the second condition in order to use the index.
    private static final String RUNNING =
            "SELECT COUNT(*) FROM {job} {by job_status} WHERE status = 'RUNNING' AND status <> 'COMPLETED'";

    private static final String WORKERS = "SELECT COUNT(*) FROM {worker} WHERE lease_until >= {now}";

    private static final String SCHEDULES =
            "SELECT id, type, next_run FROM {schedule} WHERE enabled = TRUE ORDER BY id LIMIT " + MAX_SCHEDULES;

    // The range and the order keep PostgreSQL on the index.
    private static final String RUNS = """
            SELECT status, CASE WHEN parent_id IS NULL AND replay_of IS NULL THEN ended_at END
            FROM {job} {by job_schedule} WHERE schedule_id BETWEEN ? AND ? ORDER BY schedule_id DESC, id DESC LIMIT\s""";

    /**
     * @param delay how long ago its next slot was; zero if that is still to come
     * @param lastSuccess the epoch if none of its recent jobs completed
     * @param failing whether its last job to end failed
     */
    record OfSchedule(long id, String type, Duration delay, Instant lastSuccess, boolean failing) {}

    private record Queue(long due, @Nullable Instant oldest) {}

    private record Enabled(long id, String type, Instant nextRun) {}

    private record Run(String status, @Nullable Instant endedAt) {}

    static Snapshot read(Sql sql) {
        Instant now = sql.now();
        Queue queue = sql.list(QUEUE, row -> new Queue(row.number(), row.instantOrNull()), now)
                .get(0);
        return new Snapshot(
                queue.due,
                queue.oldest == null ? Duration.ZERO : Duration.between(queue.oldest, now),
                sql.list(RUNNING, Columns::number).get(0),
                sql.list(WORKERS, Columns::number).get(0),
                sql.list(SCHEDULES, row -> new Enabled(row.number(), row.text(), row.instant())).stream()
                        .map(schedule -> read(sql, schedule, now))
                        .toList());
    }

    private static OfSchedule read(Sql sql, Enabled schedule, Instant now) {
        List<Run> runs = runs(sql, schedule, NEAR);
        if (runs.size() == NEAR && lastSuccess(runs).isEmpty()) {
            runs = runs(sql, schedule, FAR);
        }
        return new OfSchedule(
                schedule.id,
                schedule.type,
                schedule.nextRun.isBefore(now) ? Duration.between(schedule.nextRun, now) : Duration.ZERO,
                lastSuccess(runs).orElse(Instant.EPOCH),
                runs.stream().filter(run -> run.endedAt != null).limit(1).anyMatch(run -> run.status.equals("FAILED")));
    }

    private static List<Run> runs(Sql sql, Enabled schedule, int limit) {
        return sql.list(RUNS + limit, row -> new Run(row.text(), row.instantOrNull()), schedule.id, schedule.id);
    }

    private static Optional<Instant> lastSuccess(List<Run> runs) {
        return runs.stream()
                .filter(run -> run.status.equals("COMPLETED"))
                .flatMap(run -> Stream.ofNullable(run.endedAt))
                .findFirst();
    }
}
