package dev.dataflow;

import java.util.Collections;
import java.util.Set;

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

    public static Guarantee weakest(Set<Guarantee> parts) {
        // The one must start again and the other must not.
        boolean conflict = parts.contains(ALL_OR_NOTHING) && parts.contains(EXACTLY_ONCE);
        return conflict ? NEVER_RERUN : Collections.max(parts);
    }
}
