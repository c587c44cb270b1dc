package dev.dataflow.job;

import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.RowChange;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Runs, queues, shows and mends jobs. A wrong request (an unknown id or type, wrong options) is refused with a {@link
 * dev.dataflow.UsageException}, and a store that cannot be reached gives a {@link StoreException}. A job
 * that fails throws nothing: its status and error say so.
 */
public interface Jobs {
    /**
     * Records a job, runs it in this process, and returns it as it ended. It comes back {@code PENDING} if it is to be
     * retried or the application is shutting down.
     */
    Job execute(JobRequest request);

    /** Queues a job and returns its id. Inside a Spring transaction on the store's data source, it is part of that. */
    default long add(JobRequest request) {
        return addAll(List.of(request)).get(0);
    }

    /** Queues all of the jobs or none, and returns their ids in the same order. */
    List<Long> addAll(List<JobRequest> requests);

    /** Makes the jobs of due slots, recovers those of dead workers, and runs what is due until nothing is left. */
    RunSummary runPending();

    /** As {@link #runPending()}, with this many jobs at a time. */
    RunSummary runPending(int concurrency);

    /** Runs jobs as they fall due, and returns only when the application shuts down or this thread is interrupted. */
    void work();

    /** As {@link #work()}, with this many jobs at a time. */
    void work(int concurrency);

    /** The application's dataflow types, by name. */
    List<TypeInfo> types();

    /** Checks a request, and returns it as it would be stored: with its type's own name, and its options in one spelling. */
    JobRequest check(JobRequest request);

    /** Reports on what has been happening. */
    JobActivity activity();

    Job get(long id);

    /** The jobs that match, newest first. */
    List<Job> list(JobQuery query);

    /** The newest job that matches. */
    default Optional<Job> last(JobQuery query) {
        return list(query.withLimit(1)).stream().findFirst();
    }

    /** The job's stored log, oldest line first. Of a long one, the start and the end are kept. */
    List<LogLine> log(long id);

    /**
     * Cancels a pending or held job, or asks the worker of a running one to stop it and waits a few seconds for that. Rows that
     * the job has gathered and not applied are dropped, also those of a failed job.
     */
    Job cancel(long id);

    /**
     * Reads what the job has changed in tables, or if it is held or dry would change. The job's dataflow is built to find
     * them, and is not run.
     */
    Reader<RowChange> changes(long id);

    /** Writes the job's {@link #changes} in the format of the file's ending, and returns how many there are. */
    long exportChanges(long id, Path to);

    /**
     * Applies a held job's changes in this process, and returns the job as it ended. It is held again if it would now change or
     * remove rows that it had not shown.
     */
    Job approve(long id);

    /** As {@link #approve}, but only queues the job again. */
    Job queueApproval(long id);

    /** Runs, as {@link #execute} does, a new job that reverses this one's changes, and rejects the rows that have changed since. */
    Job undo(long id);

    /** As {@link #undo}, but the new job is a dry run. */
    Job undoDryRun(long id);

    /** As {@link #undo}, but only queues the new job, in a transaction of its own, and returns its id. */
    long addUndo(long id);

    /** {@link dev.dataflow.jdbc.Jdbc#history} for a table in the job store's database. */
    List<RowChange> rowHistory(String table, Map<String, ?> row);

    /** Queues a failed or cancelled job again, to go on from its checkpoint. One that cannot is refused. */
    Job retry(long id);

    /** Queues a failed or cancelled job again, forgetting its checkpoint, counts and rejections. Its rows stay. */
    Job retryFromStart(long id);

    /** All of the job's rejections in order, fetched a page at a time. The stream holds no connection. */
    Stream<Rejection> rejections(long id);

    /** One page of the job's rejections: those after the given number, which is 0 for the first page. */
    List<NumberedRejection> rejections(long id, long after, int limit);

    /** The job's rejections grouped by reason. It takes no longer for a million than for a few thousand. */
    RejectionSummary rejectionSummary(long id);

    /** Writes the job's rejections to a CSV file that a person can correct, and returns how many there are. */
    long exportRejections(long id, Path to);

    /** Runs, as {@link #execute} does, a new job on those of an ended job's rejections that no replay has taken. */
    Job replay(long id);

    /** As {@link #replay(long)}, on the rows of a corrected export. Rejections that it leaves out can be replayed later. */
    Job replay(long id, Path corrected);

    /** As {@link #replay(long)}, but only queues the new job, in a transaction of its own, and returns its id. */
    long addReplay(long id);

    /** As {@link #replay(long, Path)}, but only queues the new job. The file is not needed once this has returned. */
    long addReplay(long id, Path corrected);

    /**
     * Deletes the jobs that ended longer ago than this, and returns how many. Each schedule's last job stays, and so does a job that can
     * still be approved or undone.
     */
    long cleanup(Duration olderThan);

    /** As {@link #cleanup}, but also deletes the jobs whose history of rows would be kept for longer, with that history. */
    long cleanupWithHistory(Duration olderThan);
}
