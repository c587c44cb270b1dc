package dev.dataflow.runtime.internal.worker;

import dev.dataflow.job.Job;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.AttemptStore;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.PartitionStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import java.util.List;
import java.util.Optional;

/**
 * Looks after a job that waits for its partitions: sums their counts, passes a cancellation on, and queues the job for
 * its last attempt once they have all ended. Any process may do so at any time. It waits for no partition's lock.
 */
public record PartitionCollector(StoreSql sql) {

    /**
     * Returns the job if this has ended it.
     *
     * @param parent locked
     */
    public Optional<Job> review(StoredJob parent) {
        if (!parent.isWaiting()) {
            return Optional.empty();
        }
        PartitionStore partitions = new PartitionStore(sql);

        if (parent.cancelRequested()) {
            partitions.of(parent.id()).stream()
                    .filter(partition -> !partition.job().status().hasEnded() && !partition.cancelRequested())
                    .forEach(partition -> new AttemptStore(sql).tryToCancel(partition.id()));
        }
        PartitionStore.Totals totals = partitions.totals(parent.id());
        if (totals.unended() == 0 || !totals.counts().equals(parent.job().counts())) {
            partitions.show(parent.id(), totals);
        }
        if (totals.unended() > 0) {
            return Optional.empty();
        }
        if (parent.cancelRequested()) {
            new AttemptStore(sql).end(parent.id(), Job.Status.CANCELLED, null, List.of(), List.of(), null);
            return Optional.of(new JobStore(sql).get(parent.id()).job());
        }
        new AttemptStore(sql).requeue(parent.id(), null, 0, 0, null);
        return Optional.empty();
    }
}
