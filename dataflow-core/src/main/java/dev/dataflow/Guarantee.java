package dev.dataflow;

/** What holds when the process dies in the middle of a run. A dataflow has the weakest guarantee of its parts. */
public enum Guarantee {
    /** Rows and the checkpoint commit in one transaction: the run resumes, and each row is written exactly once. */
    EXACTLY_ONCE,

    /** The target can take a batch twice: the run resumes, and at most the last batch is sent again. */
    AT_LEAST_ONCE,

    /** Nothing is visible until the writer finishes: the run starts again from the beginning. */
    ALL_OR_NOTHING,

    /** Running again might repeat something: the job fails, says how far it got, and leaves the decision to a person. */
    NEVER_RERUN;
}
