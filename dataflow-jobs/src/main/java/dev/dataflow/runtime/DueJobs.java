package dev.dataflow.runtime;

import java.util.List;
import java.util.function.Consumer;

/** Tells a {@link JobMessenger} which jobs are waiting for a worker. The starter has one as a bean. */
public interface DueJobs {
    /** @param type for an undo, that of the job that it undoes */
    record DueJob(long id, String type) {}

    /** Adds a listener, which hears after each commit of this process the ids of the jobs that it left pending. It must neither wait nor throw. */
    void onPending(Consumer<List<Long>> listener);

    /** Those of these jobs, of which there is at least one, that are pending and due. */
    List<DueJob> among(List<Long> ids);

    /** The due jobs that a worker would claim first. */
    List<DueJob> first(int limit);
}
