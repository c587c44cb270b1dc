package dev.dataflow.internal.commit;

import dev.dataflow.Batch;
import dev.dataflow.Writer;
import dev.dataflow.internal.RowPacker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A writer's fast way to take items: each is converted on the job's thread while the batch before is written, and two
 * batches may be written at once. The engine uses it in place of {@link Writer#writeAll} for a dataflow's only writer.
 *
 * @param <T> the type of the items
 * @param <R> the type of a converted item
 */
public interface BulkLoad<T, R> {
    /**
     * A writer that may have one. A wrapper that is not itself one hides it, and so still sees every batch.
     *
     * @param <T> the type of the items
     */
    interface Provider<T> extends Writer<T> {
        /** Called once, after {@link #prepare}. A converted item should keep its source row through the packer. */
        @Nullable
        BulkLoad<T, ?> bulkLoad(RowPacker packer);
    }

    static <T> @Nullable BulkLoad<T, ?> of(Writer<T> writer, RowPacker packer) {
        return writer instanceof Provider<T> provider ? provider.bulkLoad(packer) : null;
    }

    /** An exception is judged as one from {@link Writer#write}. */
    R convert(T item) throws Exception;

    void write(Batch<R> batch) throws Exception;

    /**
     * Called on the job's thread with a batch that must wait for an earlier one. It may read now what {@link #write} would
     * have to, and changes nothing.
     */
    default void readAhead(List<R> items) {}

    /** Whether {@link Writer#finish} would do nothing, if no item came after those that have been written. */
    default boolean isFinished() {
        return false;
    }

    /** Null if batches must be written one at a time. */
    default @Nullable Overlap<R> overlap() {
        return null;
    }

    /**
     * Writes a batch at the same time as the one before it, on another thread.
     *
     * @param <R> the type of a converted item
     */
    interface Overlap<R> {
        /**
         * Does what {@link BulkLoad#write} does, through {@link Batch#connection} alone. The engine commits the batch after
         * the earlier one. After false, an exception or a long wait, it undoes the rows and the rejections, and writes the batch in its turn.
         *
         *
         * @return false if the result could differ from that of writing the two in turn
         */
        boolean write(Batch<R> batch, Earlier<R> earlier) throws Exception;

        /** Asked last, once the earlier batch has committed: whether what was written beside it may stay. */
        default boolean mayCommit(Batch<R> batch) {
            return true;
        }
    }

    /**
     * The batch before one that is written beside it.
     *
     * @param <R> the type of a converted item
     */
    interface Earlier<R> {
        /** None once it has ended. */
        List<R> items();

        /** Throws if it fails or takes too long. */
        void awaitCommit();
    }
}
