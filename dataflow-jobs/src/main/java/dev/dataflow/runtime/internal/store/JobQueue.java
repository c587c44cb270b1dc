package dev.dataflow.runtime.internal.store;

import dev.dataflow.job.Job;
import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.SqlSession;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Moves jobs from pending to running, and knows who holds which. */
public record JobQueue(StoreSql sql) {
    // Scalar subqueries, which no planner turns into a join over the whole table. A schedule's jobs run one at a time.
    private static final String DUE = """
            {by job_due} WHERE status = 'PENDING' AND run_at <= {now} AND COALESCE(type, '') IN (%s)
            AND (after_id IS NULL
                OR COALESCE((SELECT p.status FROM {job} p WHERE p.id = j.after_id), 'COMPLETED') = 'COMPLETED')
            AND (schedule_id IS NULL OR (SELECT 1 FROM {job} o {by job_active}
                WHERE o.schedule_id = j.schedule_id AND o.ended_at IS NULL
                AND (o.id + 0 < j.id OR COALESCE(o.status, '') = 'RUNNING') LIMIT 1) IS NULL)
            ORDER BY priority DESC, run_at, id LIMIT ? {skip locked}""";

    private static final String CLAIM = """
            UPDATE {job} SET status = 'RUNNING', attempt = attempt + 1, stalls = stalls + ?, worker = ?, mutex = ?,
                started_at = COALESCE(started_at, ?), heartbeat_at = ?, lease_until = ?, error = NULL""";

    private static final String HAND_BACK = """
            UPDATE {job} SET status = CASE WHEN cancel_requested THEN 'CANCELLED' ELSE 'PENDING' END,
                ended_at = CASE WHEN cancel_requested THEN {now} END,
                started_at = CASE WHEN attempt > 1 THEN started_at END,
                attempt = attempt - 1, stalls = CASE WHEN stalls > 0 THEN stalls - 1 ELSE 0 END,
                worker = NULL, heartbeat_at = NULL
            WHERE id = ? AND attempt = ? AND worker = ? AND\s""" + JobRows.IS_RUNNING;

    private static final String RUNNING =
            "FROM {job} j {by job_status} WHERE " + JobRows.withStatus(Job.Status.RUNNING);

    // A checkpoint renews the job's own lease, so a busy job lives on even if its worker's heartbeat is held up.
    private static final String EXPIRED = "SELECT id, attempt, worker " + RUNNING + """
             AND lease_until < {now}
            AND COALESCE((SELECT w.lease_until FROM {worker} w WHERE w.name = j.worker), 0) < {now}""";

    /** The jobs of these types that should run next, locked. Those that another worker has locked are passed over. */
    public List<StoredJob> lockDue(Collection<String> types, int limit) {
        if (types.isEmpty()) {
            return List.of();
        }
        List<Object> values = new ArrayList<>(types);
        values.add(limit);
        return sql.list(
                JobRows.SELECT + DUE.formatted(SqlSession.marks(types.size())), JobRows::read, values.toArray());
    }

    /**
     * Takes pending jobs that this transaction has locked, and returns them as they now are.
     *
     * @param ahead whether they must wait for a thread. A crash is not held against those, since they may never have started
     */
    public List<StoredJob> claim(
            List<StoredJob> jobs, String worker, @Nullable String mutex, Instant now, Duration lease, boolean ahead) {
        int stalls = ahead ? 0 : 1;
        List<Long> ids = new ArrayList<>(jobs.size());
        List<StoredJob> claimed = new ArrayList<>(jobs.size());
        for (StoredJob job : jobs) {
            ids.add(job.id());
            claimed.add(job.claimedBy(worker, now, stalls));
        }
        sql.dialect().updateByIds(sql, CLAIM, ids, stalls, worker, mutex, now, now, now.plus(lease));
        return claimed;
    }

    /** Undoes the claim of jobs that were never started. */
    public void handBack(List<JobLease> leases) {
        sql.updateEach(HAND_BACK, leases, lease -> new Object[] {lease.jobId(), lease.attempt(), lease.worker()});
        sql.announce(leases.stream().map(JobLease::jobId).toList());
    }

    /** Until this transaction ends, no other can claim a job under these keys. */
    public void lockMutexes(Collection<String> keys) {
        String lock = "SELECT name FROM {mutex} WHERE name = ? {for update}";
        for (String key : new TreeSet<>(keys)) {
            if (sql.list(lock, ResultRow::text, key).isEmpty()) {
                sql.unlessDuplicate(() -> sql.update("INSERT INTO {mutex} (name) VALUES (?)", key));
                sql.list(lock, ResultRow::text, key);
            }
        }
    }

    /** How many jobs are running under each key. */
    public Map<String, Integer> runningByMutex() {
        Map<String, Integer> running = new HashMap<>();
        sql.list("SELECT mutex " + RUNNING + " AND mutex IS NOT NULL", ResultRow::text)
                .forEach(key -> running.merge(key, 1, Integer::sum));
        return running;
    }

    /** What the store says that the worker holds, and for each whether someone has asked to cancel it. */
    public Map<JobLease, Boolean> heldBy(String worker) {
        Map<JobLease, Boolean> held = new HashMap<>();
        String query = "SELECT id, attempt, cancel_requested " + RUNNING + " AND worker = ?";
        sql.list(query, row -> Map.entry(new JobLease(row.number(), row.integer(), worker), row.flag()), worker)
                .forEach(entry -> held.put(entry.getKey(), entry.getValue()));
        return held;
    }

    /** The attempts whose workers have been silent for longer than their leases. */
    public List<JobLease> expired() {
        return sql.list(EXPIRED, row -> new JobLease(row.number(), row.integer(), row.text()));
    }
}
