package dev.dataflow.runtime.internal.store;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.SqlSession;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds and finds jobs, in the caller's transaction. */
public record JobStore(StoreSql sql) {
    private static final String INSERT = """
            INSERT INTO {job} (type, label, options, status, priority, created_at, run_at, dry_run, read_limit,
                schedule_id, scheduled_for, previous_slot, zone, after_id, replay_of, undo_of, idempotency_key, inherited)
            VALUES (?, ?, ?, 'PENDING', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""";

    /** Queues the job and returns its id; empty if its schedule's slot, or its key, already has a job. */
    public Optional<Long> add(NewJob job) {
        Instant now = sql.now();
        Optional<Long> id = sql.unlessDuplicate(() -> sql.insert(INSERT, values(job, now)));
        id.map(List::of).ifPresent(sql::announce);
        return id;
    }

    /** Queues the jobs and returns their ids. For a key that is taken, that is the id of the job that has it. */
    public List<Long> addAll(List<NewJob> jobs) {
        if (jobs.stream().anyMatch(job -> job.request().key() != null)) {
            return jobs.stream()
                    .map(job -> add(job).orElseGet(() -> idOfKey(job.request().key())))
                    .toList();
        }
        Instant now = sql.now();
        List<Long> ids = sql.insertEach(INSERT, jobs, job -> values(job, now));
        sql.announce(ids);
        return ids;
    }

    private long idOfKey(@Nullable String key) {
        // On MariaDB the lock makes it visible even to a caller's transaction that reads from an older snapshot.
        return sql.first("SELECT id FROM {job} WHERE idempotency_key = ? {for update}", ResultRow::number, key)
                .orElseThrow(() -> new DataflowException(
                        "A job with the key '%s' was queued after this transaction took its snapshot. Run the transaction again."
                                .formatted(key)));
    }

    private static @Nullable Object[] values(NewJob job, Instant now) {
        JobRequest request = job.request();
        NewJob.Origin origin = job.origin();
        return new @Nullable Object[] {
            request.type(),
            job.label(),
            request.options(),
            Objects.requireNonNullElse(request.priority(), job.priority()),
            now,
            Objects.requireNonNullElse(request.at(), now),
            request.dryRun(),
            request.limit(),
            origin.scheduleId(),
            origin.slot(),
            origin.previousSlot(),
            origin.zone(),
            request.after(),
            origin.replayOf(),
            origin.undoOf(),
            request.key(),
            origin.inherited()
        };
    }

    /** Whether the schedule has a job that is pending or running. */
    public boolean hasActiveJob(long scheduleId) {
        return sql.exists("SELECT 1 FROM {job} {by job_active} WHERE schedule_id = ? AND ended_at IS NULL", scheduleId);
    }

    public Optional<StoredJob> find(long id) {
        return sql.first(JobRows.SELECT + "WHERE id = ?", JobRows::read, id);
    }

    public StoredJob get(long id) {
        return find(id).orElseThrow(() -> noSuchJob(id));
    }

    /** The job, locked until the transaction ends. */
    public StoredJob lock(long id) {
        return sql.first(JobRows.SELECT + "WHERE id = ? {for update}", JobRows::read, id)
                .orElseThrow(() -> noSuchJob(id));
    }

    /** As {@link #lock}, but empty if the job is gone or another transaction has it locked. */
    public Optional<StoredJob> tryLock(long id) {
        return sql.first(JobRows.SELECT + "WHERE id = ? {skip locked}", JobRows::read, id);
    }

    private static UsageException noSuchJob(long id) {
        return new UsageException("There is no job %d. See job:list.".formatted(id));
    }

    public List<Job> list(JobQuery query) {
        List<String> conditions = new ArrayList<>();
        List<Object> values = new ArrayList<>();
        // Each filter that has an index replaces the path of a less selective one.
        Path path = new Path("", "");
        if (query.type() != null) {
            path = new Path("{by job_type}", "type DESC, ");
            addEquals("type", query.type(), conditions, values);
        }
        if (query.status() != null) {
            conditions.add(JobRows.withStatus(query.status()));
            path = query.status() == Job.Status.COMPLETED ? path : new Path("{by job_status}", "");
        }
        if (query.scheduleId() != null) {
            path = new Path("{by job_schedule}", "schedule_id DESC, ");
            addEquals("schedule_id", query.scheduleId(), conditions, values);
        }
        if (query.parentId() != null) {
            path = new Path("{by job_parent}", "parent_id DESC, ");
            addEquals("parent_id", query.parentId(), conditions, values);
        } else {
            // A type's last job is not one of that job's partitions.
            conditions.add("COALESCE(parent_id, 0) = 0");
        }
        if (query.beforeId() != null) {
            conditions.add("id < ?");
            values.add(query.beforeId());
        }
        String where = " WHERE " + String.join(" AND ", conditions);
        // The ids first: an index alone can give those, however many jobs must be passed over to find them.
        List<Long> ids = sql.list(
                "SELECT id FROM {job} " + path.hint + where + " ORDER BY " + path.order + "id DESC LIMIT "
                        + query.limit(),
                ResultRow::number,
                values.toArray());
        return ids.isEmpty()
                ? List.of()
                : sql.list(
                        JobRows.SELECT + "WHERE id IN (" + SqlSession.ids(ids) + ") ORDER BY id DESC",
                        row -> JobRows.read(row).job());
    }

    private record Path(String hint, String order) {}

    /** As a range, so that PostgreSQL cannot drop the column from the order and walk all jobs by id instead. */
    private static void addEquals(String column, Object value, List<String> conditions, List<Object> values) {
        // Not BETWEEN, with which MariaDB sorts every row that matches.
        conditions.add(column + " >= ? AND " + column + " <= ?");
        values.add(value);
        values.add(value);
    }
}
