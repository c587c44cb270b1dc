package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.Checkpoint;
import dev.dataflow.Counts;
import dev.dataflow.DataflowType;
import dev.dataflow.Journal;
import dev.dataflow.job.Job;
import dev.dataflow.runtime.internal.store.StoredJob;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The last attempt of a job that was split. It fails unless all partitions completed, and runs the final action. */
record SplitJobFinisher(Attempt attempt, RunningJob job, Journal journal, MissingParentRetry retry) {

    AttemptOutcome reach(List<StoredJob> partitions) throws Exception {
        Job parent = attempt.stored.job();
        List<Job> all = partitions.stream().map(StoredJob::job).toList();
        all.forEach(partition -> partition.notices().forEach(text -> attempt.notice(text, text)));
        List<Job> incomplete = all.stream()
                .filter(partition -> partition.status() != Job.Status.COMPLETED)
                .sorted(Comparator.comparing(partition -> partition.error() == null))
                .toList();
        if (!incomplete.isEmpty()) {
            Job first = incomplete.get(0);
            return new AttemptOutcome.Failed(
                    "%d of %d partitions did not complete, and 'job:retry %d' runs only those again. Job %d %s"
                            .formatted(
                                    incomplete.size(),
                                    all.size(),
                                    parent.id(),
                                    first.id(),
                                    first.error() == null ? "was cancelled." : "failed: " + first.error()),
                    false);
        }
        Counts total = parent.counts();
        if (total.rejected() > 0
                && total.rejected() == total.read() + total.added()
                && retry.waitingOf(all) < total.rejected()) {
            return new AttemptOutcome.Failed(
                    "Every item was rejected (%d). See the job's rejections.".formatted(total.rejected()), false);
        }
        retry.run();
        job.watermark().dataflowBuilt();
        Optional<DataflowType.FinalAction> action =
                attempt.type.with(parent.options()).finalAction(job);
        if (action.isPresent()) {
            forbidRerun(parent);
            job.log().info("All {} partitions have completed. Starting the final action.", all.size());
            action.get().run(total);
        }
        return new AttemptOutcome.Completed(
                all.stream()
                        .flatMap(partition -> partition.outputs().stream())
                        .distinct()
                        .toList(),
                List.of(),
                job.watermark().willMove() ? job.watermark() : null,
                job.memory(),
                false);
    }

    /** This also proves that the attempt still owns its job. */
    private void forbidRerun(Job parent) throws SQLException {
        try (Journal.Transaction transaction = journal.begin()) {
            transaction.record(
                    new Checkpoint(parent.counts(), null, Checkpoint.Recovery.MANUAL, parent.guarantee(), Map.of()),
                    List.of());
            attempt.rerunnable = false;
            transaction.commit();
        }
    }
}
