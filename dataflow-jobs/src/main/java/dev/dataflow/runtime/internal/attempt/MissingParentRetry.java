package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowException;
import dev.dataflow.RunOptions;
import dev.dataflow.job.Job;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.store.StoredJob;
import dev.dataflow.runtime.internal.store.WaitingRows;
import dev.dataflow.runtime.internal.store.WaitingRows.Entry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The last part of a sync's job: tries again the rows that its earlier jobs rejected for a missing parent. The watermark
 * has passed them, so the source will not bring them again. The job's counts stay those of its own source.
 */
record MissingParentRetry(StoreDatabase database, RunningJob job) {

    void run() throws Exception {
        if (!job.watermark().isUsed()
                || job.attempt().gathers
                || !job.lineage().isOrdinaryRun()
                || job.attempt().stored.job().parentId() != null) {
            return;
        }
        List<StoredJob> earlier = database.read(sql -> new WaitingRows(sql, job.sync()).jobsBefore(job.id()));
        if (earlier.isEmpty()) {
            return;
        }
        Map<Long, List<Entry>> byJob = database.read(sql -> new WaitingRows(sql, job.sync()).list()).stream()
                .collect(Collectors.groupingBy(Entry::jobId));
        Instant oldest = database.now().minus(WaitingRows.PATIENCE);
        List<Entry> expired = new ArrayList<>();
        // A row is read by the decisions of the job that it came from, which for most jobs are the same.
        Map<Map<String, String>, List<Entry>> byDecisions = new LinkedHashMap<>();
        for (StoredJob from : earlier) {
            List<Entry> group = from.job().createdAt().isBefore(oldest)
                    ? expired
                    : byDecisions.computeIfAbsent(from.checkpoint().settled(), any -> new ArrayList<>());
            group.addAll(byJob.getOrDefault(from.id(), List.of()));
        }
        giveUp(expired);
        // Building the dataflow again, and old rows passing its steps, must not move it.
        job.watermark().freeze(true);
        retry(byDecisions);
        job.watermark().freeze(false);
    }

    /** How many rejections of these jobs wait for their parent. */
    long waitingOf(List<Job> jobs) {
        Set<Long> ids = jobs.stream().map(Job::id).collect(Collectors.toSet());
        return database.read(sql -> new WaitingRows(sql, job.sync()).list()).stream()
                .filter(entry -> ids.contains(entry.jobId()))
                .count();
    }

    private void giveUp(List<Entry> expired) {
        if (!expired.isEmpty()) {
            database.change(sql -> new WaitingRows(sql, job.sync()).remove(expired));
            String rows = describe(expired) + (expired.size() == 1 ? " is" : " are");
            job.notice(
                    "parents never came",
                    "After %d days, %s no longer tried again. Once the parents exist, use job:replay."
                            .formatted(WaitingRows.PATIENCE.toDays(), rows));
        }
    }

    private void retry(Map<Map<String, String>, List<Entry>> byDecisions) throws Exception {
        Attempt attempt = job.attempt();
        List<Entry> written = new ArrayList<>();
        List<Entry> left = new ArrayList<>();
        for (Map.Entry<Map<String, String>, List<Entry>> group : byDecisions.entrySet()) {
            RetryJournal journal = new RetryJournal(database, job, group.getKey(), group.getValue());
            Dataflow dataflow =
                    attempt.type.with(attempt.stored.job().options()).build(job);
            try {
                dataflow.retrying(journal.rejections())
                        .run(RunOptions.of(job)
                                .withJournal(journal)
                                .withStopSignal(() -> attempt.stopReason() != null));
            } catch (DataflowException e) {
                // They go on waiting, and what the job read itself is written.
                job.notice("parents not tried", "Rows of earlier jobs could not be tried again: " + e.getMessage());
            }
            group.getValue().forEach(entry -> (journal.wrote(entry) ? written : left).add(entry));
        }
        if (!written.isEmpty()) {
            job.notice("parents came", "Wrote %s, since the parent has arrived.".formatted(describe(written)));
        }
        if (!left.isEmpty()) {
            job.notice(
                    "parents missing", "Could not yet write %s. The next job tries again.".formatted(describe(left)));
        }
    }

    private static String describe(List<Entry> entries) {
        List<String> jobs = entries.stream()
                .map(entry -> Long.toString(entry.jobId()))
                .distinct()
                .toList();
        return "%d %s that %s %s%s rejected for a missing parent"
                .formatted(
                        entries.size(),
                        entries.size() == 1 ? "row" : "rows",
                        jobs.size() == 1 ? "job" : "jobs",
                        String.join(", ", jobs.subList(0, Math.min(10, jobs.size()))),
                        jobs.size() > 10 ? " and others" : "");
    }
}
