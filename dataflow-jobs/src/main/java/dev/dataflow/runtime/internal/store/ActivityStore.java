package dev.dataflow.runtime.internal.store;

import dev.dataflow.job.Job;
import dev.dataflow.job.JobActivity.LiveWorker;
import dev.dataflow.job.JobActivity.Run;
import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.time.Instant;
import java.util.List;

/** Queries for recent runs and live workers. None reads more jobs as the table grows. */
public record ActivityStore(StoreSql sql) {

    /** How many of the newest jobs a search looks through. */
    private static final int DEPTH = 2_000;

    // The range and the order keep PostgreSQL on the index. With BETWEEN, MariaDB would sort every row that matches.
    private static final String RUNS = """
            SELECT id, %5$s, started_at, ended_at, items_read, items_rejected FROM (
                SELECT id, status, started_at, ended_at, items_read, items_rejected, dry_run, replay_of, parent_id, held_at
                FROM {job} {by %1$s} WHERE %2$s >= ? AND %2$s <= ? AND id < ? ORDER BY %2$s DESC, id DESC LIMIT %3$d) j
            WHERE NOT dry_run AND replay_of IS NULL AND parent_id IS NULL ORDER BY id DESC LIMIT %4$d""";

    private static final String UNSCHEDULED = """
            SELECT id FROM (
                SELECT id, status, ended_at, items_rejected, dry_run, schedule_id, parent_id, replay_of
                FROM {job} %s ORDER BY id DESC LIMIT %d) j
            WHERE (schedule_id IS NULL OR replay_of IS NOT NULL) AND parent_id IS NULL AND NOT dry_run
                AND ended_at >= ? %s
            ORDER BY id DESC LIMIT %d""";

    /** Newest first. */
    public List<Run> runsOfSchedule(long scheduleId, long beforeId, int limit) {
        return runs(
                RUNS.formatted("job_schedule", "schedule_id", limit * 3, limit, JobRows.STATUS), scheduleId, beforeId);
    }

    /** Newest first. */
    public List<Run> runsOfType(String type, long beforeId, int limit) {
        return runs(RUNS.formatted("job_type", "type", DEPTH, limit, JobRows.STATUS), type, beforeId);
    }

    private List<Run> runs(String query, Object key, long beforeId) {
        ResultRow.Mapper<Run> run = row -> new Run(
                row.number(),
                Job.Status.valueOf(row.text()),
                row.instantOrNull(),
                row.instantOrNull(),
                row.number(),
                row.number());
        return sql.list(query, run, key, key, beforeId);
    }

    public List<Long> failedUnscheduled(Instant since, int limit) {
        String failed = "{by job_status} WHERE " + JobRows.withStatus(Job.Status.FAILED);
        return sql.list(UNSCHEDULED.formatted(failed, DEPTH, "", limit), ResultRow::number, since);
    }

    /** The jobs that can still be approved, the latest to be held first. */
    public List<Long> held(int limit) {
        return sql.list(
                "SELECT id FROM {job} {by job_held} WHERE held_at > ? AND " + JobRows.STATUS
                        + " = 'HELD' ORDER BY held_at DESC LIMIT " + limit,
                ResultRow::number,
                sql.now().minus(JobHistory.HELD_FOR));
    }

    /** Of the newest jobs, those that completed with rejections. */
    public List<Long> rejectingUnscheduled(Instant since, int limit) {
        String rejecting = "AND status = 'COMPLETED' AND items_rejected > 0";
        return sql.list(UNSCHEDULED.formatted("", DEPTH, rejecting, limit), ResultRow::number, since);
    }

    public boolean hasRejectionsToReplay(long jobId) {
        // Spelled so that no planner prefers the index on the replay.
        String query = "SELECT 1 FROM {rejection} WHERE job_id = ? AND COALESCE(replayed_by, 0) = 0";
        return JobFamily.of(sql, jobId).members().stream().anyMatch(member -> sql.exists(query, member.id()));
    }

    /** Of the jobs at the head of the queue, those that were due before this time. */
    public List<Long> dueBefore(Instant time, int limit) {
        return sql.list("""
                SELECT id FROM (
                    SELECT id, run_at FROM {job} {by job_due} WHERE status = 'PENDING'
                    ORDER BY priority DESC, run_at, id LIMIT %d) j
                WHERE run_at < ? ORDER BY run_at, id LIMIT %d""".formatted(DEPTH, limit), ResultRow::number, time);
    }

    public List<LiveWorker> liveWorkers() {
        return sql.list(
                "SELECT name, concurrency, started_at, heartbeat_at FROM {worker} WHERE lease_until >= {now} ORDER BY name",
                row -> new LiveWorker(row.text(), row.integer(), row.instant(), row.instant()));
    }
}
