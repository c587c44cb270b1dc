package dev.dataflow;

import org.jspecify.annotations.Nullable;

/**
 * Tells the engine what the exceptions of one library mean. List an implementation in {@code
 * META-INF/services/dev.dataflow.FaultClassifier}. It is asked about an exception and about each of its causes.
 */
public interface FaultClassifier {
    /** Whose fault a failure is. */
    enum Fault {
        /** One item's: that item is rejected. */
        ITEM,
        /** Nobody's, and it may pass: a step is retried, and then the run fails. */
        TRANSIENT,
        /** The source's or the target's: the run fails. */
        PERMANENT
    }

    /** Null for an exception that this classifier does not know. */
    @Nullable
    Fault classify(Throwable exception);
}
