package dev.dataflow.store;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A short job that completed with nothing to store but that fact, so that it can be stored with many others. */
public record Completion(long id, int attempt, Instant startedAt, Instant endedAt) {

    static List<Long> oneByOne(Sql sql, String worker, List<Completion> jobs) {
        Map<Long, Integer> owned = new HashMap<>();
        sql.list(
                        "SELECT id, attempt, status, worker FROM {job} WHERE id IN (%s) {for update}"
                                .formatted(Sql.ids(
                                        jobs.stream().map(Completion::id).toList())),
                        row -> Map.entry(
                                row.number(), ownedAttempt(row.integer(), row.text(), worker.equals(row.textOrNull()))))
                .forEach(job -> owned.put(job.getKey(), job.getValue()));
        List<Completion> mine = jobs.stream()
                .filter(job -> owned.getOrDefault(job.id, 0) == job.attempt)
                .toList();
        sql.updateEach("UPDATE {job} SET status = 'COMPLETED', started_at = ?, ended_at = ? WHERE id = ?", mine, job ->
                new Object[] {job.startedAt, job.endedAt, job.id});
        return mine.stream().map(Completion::id).toList();
    }

    private static int ownedAttempt(int attempt, String status, boolean sameWorker) {
        return sameWorker && status.equals("RUNNING") ? attempt : 0;
    }
}
