package dev.dataflow;

/**
 * The target of a dataflow's items.
 *
 * <p>The engine asks for the {@link #traits}, opens the reader, calls {@link #prepare}, then {@link #writeAll} for each
 * batch, and last either {@link #finish} or {@link #abort}. A writer whose {@code prepare} or {@code finish} throws gets
 * no further call and cleans up itself.
 *
 * <p>An exception from {@link #write} rejects that item, unless it is a fault of the target, which fails the run: an
 * I/O error, a timeout, an SQL error that is not about the row's data, or a {@link DataflowException}.
 *
 * @param <T> the type of the items
 * @see BatchWriter
 * @see ForwardingWriter
 * @see Writers
 */
@FunctionalInterface
public interface Writer<T> {
    /** What this writer is and can promise. It may look at the target, but must change nothing and leave nothing open. */
    default WriterTraits<T> traits() throws Exception {
        return WriterTraits.defaults();
    }

    default void prepare(RunContext context) throws Exception {}

    void write(T item) throws Exception;

    /** Writes a batch, by default item by item. */
    default void writeAll(Batch<? extends T> batch) throws Exception {
        batch.writeEach(this);
    }

    /** Every item was written: publish the result and release what is held. */
    default void finish() throws Exception {}

    /** The run failed or was stopped: discard what is unpublished and release what is held. */
    default void abort() throws Exception {}
}
