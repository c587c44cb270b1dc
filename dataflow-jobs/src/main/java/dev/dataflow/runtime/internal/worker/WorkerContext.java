package dev.dataflow.runtime.internal.worker;

import dev.dataflow.DataflowException;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.runtime.AttemptWatcher;
import dev.dataflow.runtime.internal.attempt.JobChangeSets;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The store, types, settings and listeners that the workers of one application share.
 *
 * @param typeSource asked only when needed, so that a type may itself depend on the beans that run jobs
 * @param secrets gives the value of a secret by its name, or null
 * @param beans gives the application's bean of a type, or null
 */
public record WorkerContext(
        StoreDatabase database,
        Supplier<DataflowTypes> typeSource,
        WorkerSettings settings,
        Function<String, @Nullable String> secrets,
        Consumer<JobEvent> listener,
        Supplier<AttemptWatcher> watcher,
        Function<Class<?>, @Nullable Object> beans) {

    public DataflowTypes types() {
        return typeSource.get();
    }

    void announceIfEnded(Job job) {
        if (!job.status().hasEnded()) {
            return;
        }
        if (job.status() == Job.Status.HELD) {
            announce(new JobEvent.Held(job));
            return;
        }
        if (job.status() == Job.Status.CANCELLED) {
            dropGathered(job);
        }
        announce(new JobEvent.Ended(job));
        if (job.status() == Job.Status.FAILED) {
            announce(new JobEvent.Failed(job));
        }
        if (job.counts().rejected() > 0) {
            announce(new JobEvent.Rejected(job));
        }
    }

    /** Whoever asked to cancel it may not have waited for that. */
    private void dropGathered(Job cancelled) {
        try {
            JobChangeSets.of(this, cancelled.id()).dropUnapplied();
        } catch (DataflowException e) {
            LoggerFactory.getLogger(WorkerContext.class)
                    .warn("Job {} was not looked at again: {}", cancelled.id(), e.getMessage());
        }
    }

    /** Listeners hear of a job once, and not again for each of its partitions. */
    public void announce(JobEvent event) {
        if (event.job().parentId() != null) {
            return;
        }
        try {
            listener.accept(event);
        } catch (RuntimeException | LinkageError | AssertionError e) {
            LoggerFactory.getLogger(WorkerContext.class)
                    .warn("A listener to job {} failed", event.job().id(), e);
        }
    }
}
