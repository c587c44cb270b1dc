package dev.dataflow.runtime.internal.store;

import dev.dataflow.Checkpoint;
import dev.dataflow.Counts;
import dev.dataflow.Partition;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.SqlSession;
import dev.dataflow.runtime.StoredText;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stores partitions, and the state of the jobs that wait for them. A job that waits is running, but has no worker and no lease: there is
 * nothing about it that a crash could lose. Whoever changes it has it locked.
 */
public record PartitionStore(StoreSql sql) {

    private static final String INSERT = """
            INSERT INTO {job} (type, label, options, status, priority, created_at, run_at, dry_run, scheduled_for,
                previous_slot, zone, parent_id, partition_spec)
            VALUES (?, ?, ?, 'PENDING', ?, {now}, ?, FALSE, ?, ?, ?, ?, ?)""";

    private static final String AWAIT = """
            UPDATE {job} SET status = 'RUNNING', worker = NULL, mutex = NULL, lease_until = NULL, recovery = 'RESUME',
                error = NULL, ended_at = NULL, cancel_requested = FALSE, run_at = ?
            WHERE id = ?""";

    private static final String OF_PARENT = "{by job_parent} WHERE parent_id = ?";

    private static final String TOTALS = """
            SELECT COUNT(*) - COUNT(ended_at), SUM(items_read), SUM(items_added), SUM(items_written),
                SUM(items_filtered), SUM(items_rejected), SUM(ABS(items_written - items_counted)), SUM(rows_inserted),
                SUM(rows_updated), SUM(rows_unchanged), SUM(rows_removed), MAX(progress_at), MAX(heartbeat_at), MAX(guarantee)
            FROM {job}\s""" + OF_PARENT;

    private static final String SUM = """
            UPDATE {job} SET items_read = ?, items_added = ?, items_written = ?, items_filtered = ?, items_rejected = ?,
                items_counted = ?, rows_inserted = ?, rows_updated = ?, rows_unchanged = ?, rows_removed = ?,
                progress_at = ?, heartbeat_at = COALESCE(?, heartbeat_at), guarantee = ?
            WHERE id = ?""";

    /**
     * What a job's partitions come to.
     *
     * @param unended how many are pending or running
     */
    public record Totals(
            long unended,
            Counts counts,
            @Nullable RowCounts rows,
            @Nullable Instant progressAt,
            @Nullable Instant heartbeatAt,
            @Nullable String guarantee) {}

    /**
     * Queues the partitions, and leaves the job waiting for them.
     *
     * @param watermark what the partitions are told of it
     * @param notes what the job needs when it goes on
     */
    public void split(
            StoredJob parent, List<Partition> partitions, @Nullable String watermark, Map<String, String> notes) {
        Job job = parent.job();
        NewJob.Origin origin = parent.origin();
        sql.announce(sql.insertEach(INSERT, partitions, partition -> new @Nullable Object[] {
            job.type(),
            StoredText.storable(job.label() + ": " + partition.label()),
            job.options(),
            job.priority(),
            // Ahead of the jobs that were queued together with their parent.
            job.runAt().minusMillis(1),
            parent.slot(),
            origin.previousSlot(),
            Objects.requireNonNullElse(origin.zone(), ZoneId.systemDefault().getId()),
            job.id(),
            StoredJob.specOf(partition, watermark)
        }));
        sql.update(
                "UPDATE {job} SET partition_spec = ?, checkpoint = ? WHERE id = ?",
                Integer.toString(partitions.size()),
                StoredJob.save(Checkpoint.START, notes),
                job.id());
        sql.update(AWAIT, job.runAt(), job.id());
    }

    /** Has a job that had ended wait for its partitions again. */
    public void await(long parentId) {
        sql.update(AWAIT, sql.now(), parentId);
    }

    /** The jobs that wait for their partitions. */
    public List<Long> waiting() {
        return sql.list(
                "SELECT id FROM {job} {by job_status} WHERE " + JobRows.withStatus(Job.Status.RUNNING)
                        + " AND worker IS NULL",
                ResultRow::number);
    }

    /** In the order in which the type listed them. */
    public List<StoredJob> of(long parentId) {
        return sql.list(JobRows.SELECT + OF_PARENT + " ORDER BY parent_id, id", JobRows::read, parentId);
    }

    public Totals totals(long parentId) {
        ResultRow.Mapper<Totals> totals = row -> new Totals(
                row.number(),
                JobRows.counts(row),
                JobRows.rowCounts(row),
                row.instantOrNull(),
                row.instantOrNull(),
                row.textOrNull());
        return sql.list(TOTALS, totals, parentId).get(0);
    }

    public void show(long parentId, Totals totals) {
        Counts counts = totals.counts();
        RowCounts rows = totals.rows();
        sql.update(
                SUM,
                counts.read(),
                counts.added(),
                counts.written(),
                counts.filtered(),
                counts.rejected(),
                counts.written(),
                rows == null ? null : rows.inserted(),
                rows == null ? null : rows.updated(),
                rows == null ? null : rows.unchanged(),
                rows == null ? null : rows.removed(),
                totals.progressAt(),
                totals.heartbeatAt(),
                totals.guarantee(),
                parentId);
    }

    /** The first pending partition that is not waiting before a retry. */
    public Optional<Long> firstReady(long parentId) {
        return sql.first(
                "SELECT id FROM {job} " + OF_PARENT + " AND COALESCE(status, '') = 'PENDING'"
                        + " AND (error IS NULL OR run_at <= {now}) ORDER BY parent_id, id LIMIT 1",
                ResultRow::number,
                parentId);
    }

    /** Keeps the job and its partitions from the workers for this long, by putting off the time when they are due. */
    public void reserve(long parentId, Duration time) {
        String unfailed = " AND ended_at IS NULL AND error IS NULL {skip locked}";
        for (String which : List.of("WHERE id = ?", OF_PARENT)) {
            List<Long> ids = sql.list("SELECT id FROM {job} " + which + unfailed, ResultRow::number, parentId);
            if (!ids.isEmpty()) {
                sql.update(
                        "UPDATE {job} SET run_at = {now} + ? WHERE id IN (%s)".formatted(SqlSession.ids(ids)),
                        time.toMillis());
            }
        }
    }

    /** Deletes the partitions, so that the job's next attempt splits it anew. */
    public void forget(long parentId) {
        JobHistory.deleteJobs(sql, of(parentId).stream().map(StoredJob::id).toList());
        sql.update("UPDATE {job} SET partition_spec = NULL WHERE id = ?", parentId);
    }
}
