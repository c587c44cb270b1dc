package dev.dataflow;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The source of a dataflow's items.
 *
 * <p>The engine calls {@link #open} once, {@link #read} until it returns null, {@link #finish} if the whole run
 * succeeded, and {@link #close} always, even after a failed {@code open}. All calls are made on the job's thread.
 * {@link #origin} and {@link #position} describe the item that {@code read} last returned or rejected, and are called
 * for every item, so they must be cheap.
 *
 * @param <T> the type of the items
 * @see ForwardingReader
 */
@FunctionalInterface
public interface Reader<T> extends AutoCloseable {
    /** What this reader is and can do. It is asked before {@link #open} and after it, and must do no I/O. */
    default ReaderTraits<T> traits() {
        return ReaderTraits.defaults();
    }

    /**
     * Opens the source. A reader that has a {@link #position} goes on after {@link RunContext#resumeFrom}, and fails
     * if its source has changed since.
     */
    default void open(RunContext context) throws Exception {}

    /**
     * Says whether {@link #read} would return without waiting for long, after waiting a moment (about 100 ms) for that
     * to become so. A reader that waits for items to arrive overrides this, so that what it has already delivered is
     * committed meanwhile and the job can be stopped.
     */
    default boolean ready() throws Exception {
        return true;
    }

    /**
     * Returns the next item, or null at the end.
     *
     * @throws RejectedItemException if this one item is bad and reading can go on; any other exception fails the run
     */
    @Nullable
    T read() throws Exception;

    /** Where the item came from. */
    default Origin origin() {
        return Origin.UNKNOWN;
    }

    /**
     * Where to go on after the item, or, straight after {@code open}, where reading starts. A reader that returns null
     * after {@code open} cannot resume.
     */
    default @Nullable Position position() {
        return null;
    }

    /** Called once the source was read to its end and every writer has finished; never in a partial or dry run. */
    default void finish() throws Exception {}

    @Override
    default void close() throws IOException {}
}
