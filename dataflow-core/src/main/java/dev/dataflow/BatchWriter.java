package dev.dataflow;

import dev.dataflow.internal.commit.WriterBatch;

/**
 * A writer that takes whole batches.
 *
 * <p>It refuses single items with {@link Batch#reject}. An exception fails the run, because the engine cannot know
 * which items were written before it.
 *
 * @param <T> the type of the items
 */
@FunctionalInterface
public interface BatchWriter<T> extends Writer<T> {

    @Override
    void writeAll(Batch<? extends T> batch) throws Exception;

    /** Writes one item as a batch of its own, for callers outside a dataflow. */
    @Override
    @SuppressWarnings("FunctionalInterfaceMethodChanged") // That a lambda takes batches is the point of this type.
    default void write(T item) throws Exception {
        WriterBatch.writeAlone(item, this);
    }

    @Override
    default WriterTraits<T> traits() throws Exception {
        return Writer.super.traits().withBatchSize(10_000);
    }
}
