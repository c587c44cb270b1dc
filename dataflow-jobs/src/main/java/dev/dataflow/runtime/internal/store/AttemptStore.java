package dev.dataflow.runtime.internal.store;

import dev.dataflow.Checkpoint;
import dev.dataflow.Counts;
import dev.dataflow.Progress;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.runtime.StoredText;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Records how far a job has got and how it ended. Unless a method says otherwise, the caller has the job locked. */
public record AttemptStore(StoreSql sql) {
    // MySQL assigns from left to right, so what compares with the old count comes first.
    private static final String CHECKPOINT = """
            UPDATE {job} SET
                progress_at = CASE WHEN items_read + items_added = ? THEN progress_at ELSE COALESCE(?, {now}) END,
                stalls = CASE WHEN items_read < ? THEN 0 ELSE stalls END,
                items_counted = CASE WHEN items_counted = items_written THEN ? ELSE -1 END,
                rows_inserted = ?, rows_updated = ?, rows_unchanged = ?, rows_removed = ?,
                items_read = ?, items_added = ?, items_written = ?, items_filtered = ?, items_rejected = ?,
                guarantee = ?, recovery = ?, checkpoint = ?, progress = ?, notices = ?,
                heartbeat_at = COALESCE(?, {now}), lease_until = {now} + ?,
                status = ?, started_at = COALESCE(?, started_at), ended_at = ?
            WHERE id = ? AND attempt = ? AND worker = ? AND\s""" + JobRows.IS_RUNNING;

    private static final String END = """
            UPDATE {job} SET status = ?, ended_at = {now}, held_at = %s, error = ?, outputs = ?, preview = ?,
                progress = COALESCE(?, progress)
            WHERE id = ?""";

    private static final String REQUEUE = """
            UPDATE {job} SET status = 'PENDING', run_at = COALESCE({now} + ?, run_at), stalls = ?, retries = ?,
                error = ?, ended_at = NULL, held_at = NULL, cancel_requested = FALSE
            WHERE id = ?""";

    private static final String FORGET = """
            UPDATE {job} SET items_read = 0, items_added = 0, items_written = 0, items_filtered = 0, items_rejected = 0,
                items_counted = 0, rows_inserted = NULL, rows_updated = NULL, rows_unchanged = NULL, rows_removed = NULL,
                recovery = NULL, checkpoint = NULL, progress = NULL, started_at = NULL, progress_at = NULL
            WHERE id = ?""";

    private static final String UNWRITE = """
            UPDATE {job} SET items_filtered = items_filtered + items_written, items_written = 0, items_counted = 0,
                rows_inserted = NULL, rows_updated = NULL, rows_unchanged = NULL, rows_removed = NULL, recovery = 'RESTART'
            WHERE id = ?""";

    /**
     * Stores the checkpoint and renews the lease, or returns false if the attempt no longer holds it.
     *
     * @param completed the job as it ends with this checkpoint; null if it goes on
     */
    public boolean checkpoint(
            JobLease lease,
            Checkpoint checkpoint,
            Map<String, String> notes,
            @Nullable Progress progress,
            Map<String, String> notices,
            Duration leaseTime,
            @Nullable Job completed) {
        Instant endedAt = completed == null ? null : completed.endedAt();
        Counts counts = checkpoint.counts();
        RowCounts rows = checkpoint.rows();
        // Progress that a crash would throw away does not show that running the job again is worth while.
        long kept = checkpoint.recovery() == Checkpoint.Recovery.RESUME ? counts.read() : 0;
        return sql.update(
                        CHECKPOINT,
                        counts.read() + counts.added(),
                        endedAt,
                        kept,
                        counts.written(),
                        rows == null ? null : rows.inserted(),
                        rows == null ? null : rows.updated(),
                        rows == null ? null : rows.unchanged(),
                        rows == null ? null : rows.removed(),
                        counts.read(),
                        counts.added(),
                        counts.written(),
                        counts.filtered(),
                        counts.rejected(),
                        checkpoint.guarantee(),
                        checkpoint.recovery(),
                        StoredJob.save(checkpoint, notes),
                        StoredJson.ofProgress(progress),
                        StoredJson.ofMap(notices),
                        endedAt,
                        leaseTime.toMillis(),
                        completed == null ? Job.Status.RUNNING : completed.status(),
                        completed == null ? null : completed.startedAt(),
                        endedAt,
                        lease.jobId(),
                        lease.attempt(),
                        lease.worker())
                > 0;
    }

    /** @param progress null to keep that of the last checkpoint */
    public void end(
            long id,
            Job.Status status,
            @Nullable String error,
            List<String> outputs,
            List<String> preview,
            @Nullable Progress progress) {
        boolean held = status == Job.Status.HELD;
        sql.update(
                END.formatted(held ? "{now}" : "NULL"),
                held ? Job.Status.FAILED : status,
                storable(error),
                StoredJson.ofList(outputs),
                StoredJson.ofList(preview),
                StoredJson.ofProgress(progress),
                id);
    }

    public void setNotices(long id, Map<String, String> byTopic) {
        sql.update("UPDATE {job} SET notices = ? WHERE id = ?", StoredJson.ofMap(byTopic), id);
    }

    /** @param wait null to keep the job's place in the queue */
    public void requeue(long id, @Nullable Duration wait, int stalls, int retries, @Nullable String error) {
        sql.update(REQUEUE, wait == null ? null : wait.toMillis(), stalls, retries, storable(error), id);
        sql.announce(List.of(id));
    }

    /** Forgets the checkpoint, the counts and the rejections, so that the next attempt starts from the beginning. */
    public void forgetProgress(long id) {
        sql.update("DELETE FROM {rejection} WHERE job_id = ?", id);
        sql.update(FORGET, id);
    }

    /** Notes that the job has a change set, which keeps old values for this long. It needs no lock. */
    public void noteChangeSet(long id, Duration history) {
        sql.update(
                "UPDATE {job} SET history_millis = ? WHERE id = ? AND COALESCE(history_millis, -1) < ?",
                history.toMillis(),
                id,
                history.toMillis());
    }

    /** Notes that the job's gathered rows are being dropped: they were never written, and a retry must begin anew. */
    public void forgetGathered(StoredJob stored) {
        if (stored.recovery() == Checkpoint.Recovery.MANUAL) {
            Checkpoint unplaced = Checkpoint.inheriting(stored.checkpoint().settled());
            sql.update(
                    "UPDATE {job} SET checkpoint = ? WHERE id = ?",
                    StoredJob.save(unplaced, stored.notes()),
                    stored.id());
        } else {
            sql.update(UNWRITE, stored.id());
        }
    }

    /** Cancels a job that has ended otherwise, and says why in its log. */
    public void cancelEnded(StoredJob stored, @Nullable String error, String line) {
        end(stored.id(), Job.Status.CANCELLED, error, List.of(), List.of(), null);
        new LogStore(sql).conclude(stored.lease(), "WARN", line);
    }

    /** Cancels a pending or held job, or asks the worker of a running one to. False if another transaction has it locked. */
    public boolean tryToCancel(long id) {
        StoredJob stored = new JobStore(sql).tryLock(id).orElse(null);
        if (stored == null) {
            return false;
        }
        Job.Status status = stored.job().status();
        if (status == Job.Status.PENDING) {
            end(id, Job.Status.CANCELLED, null, List.of(), List.of(), null);
        } else if (status == Job.Status.HELD) {
            cancelEnded(stored, null, "Cancelled while it was held.");
        } else if (status == Job.Status.RUNNING) {
            sql.update("UPDATE {job} SET cancel_requested = TRUE WHERE id = ?", id);
        }
        return true;
    }

    private static @Nullable String storable(@Nullable String error) {
        return error == null ? null : StoredText.storable(error);
    }
}
