package dev.dataflow.runtime.internal.store;

import dev.dataflow.runtime.SqlSession;
import dev.dataflow.runtime.internal.database.StoreSql;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A short job that completed with nothing to store but that fact, so that it can be stored with many others. */
public record ShortJobCompletion(long id, int attempt, Instant startedAt, Instant endedAt) {

    public static List<Long> oneByOne(StoreSql sql, String worker, List<ShortJobCompletion> jobs) {
        // By id alone: any other condition might lead MariaDB to lock more rows, through another index.
        String ids = SqlSession.ids(jobs.stream().map(ShortJobCompletion::id).toList());
        Set<JobLease> held = new HashSet<>(sql.list(
                "SELECT id, attempt, CASE WHEN status = 'RUNNING' THEN worker END FROM {job} WHERE id IN (%s) {for update}"
                        .formatted(ids),
                row -> new JobLease(row.number(), row.integer(), Objects.requireNonNullElse(row.textOrNull(), ""))));
        List<ShortJobCompletion> mine = jobs.stream()
                .filter(job -> held.contains(new JobLease(job.id, job.attempt, worker)))
                .toList();
        sql.updateEach("UPDATE {job} SET status = 'COMPLETED', started_at = ?, ended_at = ? WHERE id = ?", mine, job ->
                new Object[] {job.startedAt, job.endedAt, job.id});
        return mine.stream().map(ShortJobCompletion::id).toList();
    }
}
