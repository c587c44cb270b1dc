package dev.dataflow.runtime.internal.store;

import dev.dataflow.job.Watermarks;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.time.Duration;
import java.util.List;

/** Stores the rejections of one sync whose parent row was missing, and which its later jobs try again. */
public record WaitingRows(StoreSql sql, Watermarks.Key sync) {
    public static final Duration PATIENCE = Duration.ofDays(7);

    private static final String WAITING =
            "{rejection} {by rejection_waiting} WHERE waits_in = ? AND replayed_by IS NULL";

    /**
     * @param seq which of the job's rejections it is
     * @param keys those of the rows that it would write
     */
    public record Entry(long jobId, long seq, List<String> keys) {}

    public List<Entry> list() {
        return sql.list(
                "SELECT job_id, seq, row_keys FROM " + WAITING + " ORDER BY job_id, seq",
                row -> new Entry(row.number(), row.number(), StoredJson.list(row.text())),
                WatermarkStore.idOf(sync));
    }

    /** The jobs that rejected them, of those created before this one. */
    public List<StoredJob> jobsBefore(long jobId) {
        return sql.list(
                JobRows.SELECT + "WHERE id < ? AND id IN (SELECT job_id FROM " + WAITING + ") ORDER BY id",
                JobRows::read,
                jobId,
                WatermarkStore.idOf(sync));
    }

    public void add(List<Entry> entries) {
        sql.updateEach("UPDATE {rejection} SET waits_in = ?, row_keys = ? WHERE job_id = ? AND seq = ?", entries, it ->
                new Object[] {WatermarkStore.idOf(sync), StoredJson.ofList(it.keys), it.jobId, it.seq});
    }

    /** Leaves them as ordinary rejections. */
    public void remove(List<Entry> entries) {
        sql.updateEach(
                "UPDATE {rejection} SET waits_in = NULL, row_keys = NULL WHERE job_id = ? AND seq = ?", entries, it ->
                        new Object[] {it.jobId, it.seq});
    }

    /** Records that a job has written them, so that no replay writes them again. */
    public void written(List<Entry> entries, long byJob) {
        sql.updateEach(
                "UPDATE {rejection} SET waits_in = NULL, row_keys = NULL, replayed_by = ?, replay_position = 0"
                        + " WHERE job_id = ? AND seq = ? AND replayed_by IS NULL",
                entries,
                it -> new Object[] {byJob, it.jobId, it.seq});
    }
}
