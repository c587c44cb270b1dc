package dev.dataflow.runtime.internal.store;

import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.SqlSession;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deletes old jobs in small transactions. Ids rise with time, so it needs no index on when jobs ended. */
public record JobHistory(StoreDatabase database, ChangeSetCleaner changeSets) {
    /** How long the change sets of a held job wait for approval. */
    public static final Duration HELD_FOR = Duration.ofDays(30);

    private static final int PAGE = 500;
    private static final int REJECTIONS_AT_ONCE = 5_000;

    // Kept: a schedule's last job, a partition of a job that is kept, whatever a job that has not ended needs,
    // rows that wait for their parent, and a job that can still be approved.
    private static final String PAGE_AFTER = """
            SELECT id, created_at, items_rejected, parent_id, ended_at + history_millis, CASE WHEN ended_at <= ? AND (held_at IS NULL OR held_at <= ?)
                AND (schedule_id IS NULL
                    OR (SELECT 1 FROM {job} o {by job_schedule}
                        WHERE o.schedule_id = j.schedule_id AND o.id > j.id AND o.ended_at IS NOT NULL LIMIT 1) = 1
                    OR (SELECT 1 FROM {schedule} s WHERE s.id = j.schedule_id) IS NULL)
                AND (parent_id IS NULL OR (SELECT 1 FROM {job} p WHERE p.id = j.parent_id) IS NULL)
                AND (SELECT 1 FROM {job} d {by job_after} WHERE d.after_id = j.id AND d.ended_at IS NULL LIMIT 1) IS NULL
                AND (items_rejected = 0 OR (SELECT 1 FROM {rejection} r WHERE r.job_id = j.id AND
                    (SELECT 1 FROM {job} a WHERE a.id = r.replayed_by AND (a.ended_at IS NULL OR a.held_at IS NOT NULL)) = 1 LIMIT 1) IS NULL)
                AND (items_rejected = 0 OR created_at < ? OR (SELECT 1 FROM {rejection} r
                    WHERE r.job_id = j.id AND r.waits_in IS NOT NULL AND r.replayed_by IS NULL LIMIT 1) IS NULL)
                THEN 1 ELSE 0 END
            FROM {job} j WHERE id > ? ORDER BY id LIMIT\s""" + PAGE;

    /** Cleans up what a job has left beside its tables. */
    @FunctionalInterface
    public interface ChangeSetCleaner {
        /**
         * Returns whether the job may be deleted.
         *
         * @param keepHistory whether old values that it has kept must stay
         */
        boolean clean(long jobId, boolean keepHistory);
    }

    /** @param historyUntil null unless it has change sets */
    private record Candidate(
            long id,
            Instant createdAt,
            long rejected,
            boolean partition,
            @Nullable Instant historyUntil,
            boolean deletable) {}

    /** Returns how many jobs it deleted. It stops early if the thread is interrupted. */
    public long deleteOlderThan(Duration age, boolean withHistory) {
        Instant now = database.now();
        Instant cutoff = now.minus(age);
        long deleted = 0;
        long after = 0;
        while (!Thread.currentThread().isInterrupted()) {
            List<Candidate> page = pageAfter(after, cutoff, now);
            int gone = delete(
                    page.stream()
                            .filter(Candidate::deletable)
                            .filter(job -> job.historyUntil == null
                                    || changeSets.clean(job.id, !withHistory && job.historyUntil.isAfter(now)))
                            .toList(),
                    cutoff);
            deleted += gone;
            if (gone > 0 && page.stream().anyMatch(job -> job.partition && !job.deletable)) {
                // Their job may be among those that have just gone.
                continue;
            }
            if (page.size() < PAGE || page.get(PAGE - 1).createdAt.isAfter(cutoff)) {
                break;
            }
            after = page.get(PAGE - 1).id;
        }
        return deleted;
    }

    private List<Candidate> pageAfter(long id, Instant cutoff, Instant now) {
        return database.read(sql -> sql.list(
                PAGE_AFTER,
                row -> new Candidate(
                        row.number(),
                        row.instant(),
                        row.number(),
                        row.numberOrNull() != null,
                        row.instantOrNull(),
                        row.integer() == 1),
                cutoff,
                now.minus(HELD_FOR),
                now.minus(WaitingRows.PATIENCE),
                id));
    }

    private int delete(List<Candidate> jobs, Instant cutoff) {
        if (jobs.isEmpty()) {
            return 0;
        }
        long rejections = jobs.stream().mapToLong(Candidate::rejected).sum();
        if (rejections > REJECTIONS_AT_ONCE) {
            jobs.forEach(job -> deleteRejections(job, cutoff));
        }
        return database.transaction(sql -> deleteJobs(sql, lockStillOld(sql, jobs, cutoff)));
    }

    static int deleteJobs(StoreSql sql, List<Long> ids) {
        if (ids.isEmpty()) {
            return 0;
        }
        String among = " IN (" + SqlSession.ids(ids) + ")";
        sql.update("DELETE FROM {rejection} WHERE job_id" + among);
        sql.update("DELETE FROM {log} WHERE job_id" + among);
        return sql.update("DELETE FROM {job} WHERE id" + among);
    }

    private void deleteRejections(Candidate job, Instant cutoff) {
        for (long left = job.rejected; left > 0; left -= REJECTIONS_AT_ONCE) {
            long keep = left - REJECTIONS_AT_ONCE;
            database.change(sql -> lockStillOld(sql, List.of(job), cutoff)
                    .forEach(id -> sql.update("DELETE FROM {rejection} WHERE job_id = ? AND seq > ?", id, keep)));
        }
    }

    /** Someone may have retried a job since it was looked at. */
    private static List<Long> lockStillOld(StoreSql sql, List<Candidate> jobs, Instant cutoff) {
        String ids = SqlSession.ids(jobs.stream().map(Candidate::id).toList());
        return sql.list(
                "SELECT id FROM {job} WHERE id IN (" + ids + ") AND ended_at <= ? {skip locked}",
                ResultRow::number,
                cutoff);
    }
}
