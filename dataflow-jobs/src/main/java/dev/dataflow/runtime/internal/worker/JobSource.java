package dev.dataflow.runtime.internal.worker;

import java.time.Instant;
import java.util.List;

/** A bean that makes jobs when their time has come. Any number of processes ask it at once. */
public interface JobSource {
    /**
     * Queues the jobs that are due. A worker asks at each poll. {@code run-pending} asks first of all, and again whenever
     * its jobs have ended, until none is created.
     *
     * @param dueBy by the database's clock: now, or for {@code run-pending} its start, so that it comes to an end
     */
    Created createDue(Instant dueBy);

    /** Called once by each worker, before it takes jobs; never by {@code run-pending}. */
    default void workerStarted() {}

    /**
     * @param broken a message for each thing that should have made a job and could not. The worker logs each distinct one
     *     once, and {@code run-pending} counts it as a failure.
     */
    record Created(int jobs, List<String> broken) {
        public Created {
            broken = List.copyOf(broken);
        }
    }
}
