package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.Counts;
import dev.dataflow.DataflowType;
import dev.dataflow.Result;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.internal.store.StoredJob;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Completes a job whose items have been dealt with, by its dataflow or by its partitions, and runs its final action. */
record JobFinisher(
        Attempt attempt,
        RegisteredType.WithOptions type,
        RunningJob job,
        FencedJournal journal,
        MissingParentRetry retry) {

    AttemptOutcome afterDataflow(Result result) throws Exception {
        retry.run();
        // An undo's items are the changes that it reverses, and not what it would write.
        List<String> preview = attempt.stored.job().undoOf() == null ? result.preview() : List.of();
        return complete(
                result.counts(), result.rows(), attempt.secrets.hide(result.outputs()), attempt.secrets.hide(preview));
    }

    /** For a retry by hand of a job that ran whole, and failed in its final action. */
    AttemptOutcome repeatFinalAction() throws Exception {
        job.watermark().dataflowBuilt();
        attempt.stored.rememberedBeforeFinalAction().forEach(job::remember);
        Job earlier = attempt.stored.job();
        return complete(earlier.counts(), earlier.rows(), attempt.stored.outputsBeforeFinalAction(), List.of());
    }

    /** Fails unless all partitions have completed. */
    AttemptOutcome afterPartitions(List<StoredJob> partitions) throws Exception {
        Job parent = attempt.stored.job();
        List<Job> all = partitions.stream().map(StoredJob::job).toList();
        all.forEach(partition -> partition.notices().forEach(text -> attempt.notice(text, text)));
        List<Job> incomplete = all.stream()
                .filter(partition -> partition.status() != Job.Status.COMPLETED)
                .sorted(Comparator.comparing(partition -> partition.error() == null))
                .toList();
        if (!incomplete.isEmpty()) {
            Job first = incomplete.get(0);
            String ending = first.error() == null ? "was cancelled." : "failed: " + first.error();
            return new AttemptOutcome.Failed(
                    "%d of %d partitions did not complete, and 'job:retry %d' runs only those again. Job %d %s"
                            .formatted(incomplete.size(), all.size(), parent.id(), first.id(), ending),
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
        List<String> outputs =
                all.stream().flatMap(it -> it.outputs().stream()).distinct().toList();
        return complete(total, parent.rows(), outputs, List.of());
    }

    private AttemptOutcome complete(Counts total, @Nullable RowCounts rows, List<String> outputs, List<String> preview)
            throws Exception {
        StoredJob stored = attempt.stored;
        Optional<DataflowType.FinalAction> action =
                stored.isOrdinaryRun() && stored.job().parentId() == null ? type.finalAction(job) : Optional.empty();
        if (action.isPresent()) {
            job.watermark().readingEnded();
            journal.forbidRerun(total, rows, outputs, job.memory().changes());
            job.log().info("Starting the final action.");
            action.get().run(total);
        }
        boolean moves = job.watermark().willMove();
        boolean isAll = !moves
                && outputs.isEmpty()
                && attempt.log.isStored()
                && job.memory().changes().isEmpty();
        return new AttemptOutcome.Completed(
                outputs, preview, moves ? job.watermark() : null, job.memory(), isAll ? attempt.completed() : null);
    }
}
