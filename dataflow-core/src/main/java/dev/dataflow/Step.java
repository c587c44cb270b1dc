package dev.dataflow;

import org.jspecify.annotations.Nullable;

/**
 * Turns one item into another. It runs on the job's thread unless the builder gives it a scale, and outside any
 * transaction.
 *
 * <p>An exception, or a null result, rejects the item. A timeout, a lost connection or a {@link TransientException} is
 * retried and then fails the run, and a {@link DataflowException} fails it at once.
 *
 * @param <T> the type that goes in
 * @param <R> the type that comes out
 */
@FunctionalInterface
public interface Step<T, R> {

    @Nullable
    R apply(T item) throws Exception;

    /** Called once before the first item. */
    default void open(RunContext context) throws Exception {}

    /** Called once at the end of the run if {@link #open} was, whatever the outcome. */
    default void close() throws Exception {}

    /** Whether a result depends on earlier items. Such a dataflow never resumes in the middle. */
    default boolean keepsState() {
        return false;
    }

    /**
     * Whether a call changes the outside world. A dry run does not call such a step, and a crashed job that has one is
     * never run again unasked.
     */
    default boolean hasEffects() {
        return false;
    }

    /** How the step is called in rejections and reports; null numbers it. */
    default @Nullable String name() {
        return null;
    }
}
