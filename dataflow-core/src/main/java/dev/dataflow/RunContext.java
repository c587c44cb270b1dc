package dev.dataflow;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What the engine tells a reader, a step or a writer about the current run. Safe to use from any thread. */
public interface RunContext {

    JobContext job();

    /** For the reader: the {@link Position#encode encoded position} after which to go on, if this run resumes. */
    Optional<String> resumeFrom();

    /** For the reader: the writers' {@link WriterTraits#columns columns}; a hint only, since steps may change the items. */
    List<String> targetColumns();

    /** For writers: the reader's header, if it has one and the steps only filter; behind a conversion, only in {@code finish}. */
    Optional<Header> header();

    /** Whether only some of the source is read, as in a replay, a partition or under a limit. Such a run must replace nothing. */
    boolean isPartial();

    /** Whether the run writes nothing; the reader then must not consume, move or acknowledge anything either. */
    boolean isDryRun();

    /** Whether the run was asked to stop. A part that waits for long checks this, and throws if so. */
    boolean isStopping();

    /** What has been committed so far; final by the time that writers finish. */
    Counts counts();

    /**
     * Makes a decision once for the whole job, such as how a column spells its dates. The answer is stored with the
     * checkpoint, and resumed attempts and replays get it back without {@code decide} being called. Each
     * partition decides for itself, so decide from what all of them see, such as the first rows of the whole source.
     */
    <T> T settle(Decision<T> key, Supplier<T> decide);

    /** The answer that {@link #settle} has given for this key, if it has been asked. */
    <T> Optional<T> settled(Decision<T> key);

    /**
     * Reports something that this run passed over or assumed, in a sentence that names the place and the option that
     * changes it. It appears in {@link Result#notices} and {@link JobContext#notice with the job}.
     *
     * @param topic is not shown; a later notice on the same topic takes this one's place, as when a count has grown
     */
    void notice(String topic, String text);

    /** Reports a notice that is its own topic, and so is shown once however often it is reported. */
    default void notice(String text) {
        notice(text, text);
    }

    /** Reports a file that this run wrote. */
    void addOutput(String path);

    /**
     * Records that a crash from here on must not run the job again unasked. A writer calls this in {@code finish},
     * just before something that must not happen twice, such as appending to a file.
     */
    void forbidRerun();

    /** This run for a reader inside another, which starts from its beginning: the checkpoint is the outer one's. */
    RunContext fromStart();

    /** This run for a writer inside another, whose items are not the reader's and so may have other columns. */
    RunContext withHeader(Supplier<Optional<Header>> header);

    /** This run for an inner part that is to see another job, such as one with a log of its own. */
    RunContext withJob(JobContext job);
}
