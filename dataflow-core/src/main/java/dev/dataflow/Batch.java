package dev.dataflow;

import dev.dataflow.internal.Faults;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import javax.sql.DataSource;

/**
 * The items that a writer is given at once, in order and never none. The engine makes it, and it is valid only during {@link Writer#writeAll}.
 *
 * @param <T> the type of the items
 */
public interface Batch<T> {
    /** Why an item was refused. */
    enum Cause {
        /** Its own values are wrong. */
        INVALID,
        /** It may clash with another item, as a repeated key does. If that one is rolled back, it is tried again. */
        CONFLICT,
        /** It refers to a row that does not exist yet. See {@link WriterTraits#upsertKeys}. */
        MISSING_PARENT
    }

    List<T> items();

    default int size() {
        return items().size();
    }

    /** Refuses the item at this index of {@link #items} for its own values. The writer then must not write it. */
    default void reject(int index, String reason) {
        reject(index, reason, Cause.INVALID);
    }

    void reject(int index, String reason, Cause cause);

    /**
     * Refuses the item at this index if the failure is the item's fault.
     *
     * @throws Exception the failure itself, if it is a fault of the target
     */
    default void rejectOrThrow(int index, Exception failure) throws Exception {
        if (!isItemFault(failure)) {
            throw failure;
        }
        reject(
                index,
                Faults.describe(failure),
                failure instanceof RejectedItemException ? Cause.INVALID : Cause.CONFLICT);
    }

    /** Whether the failure is the fault of an item's data, so that other items could still be written. */
    static boolean isItemFault(Exception failure) {
        return Faults.rejectsInWriter(failure);
    }

    /** Counts the item at this index as filtered: the target has dropped it on purpose, as a trigger may. */
    void filter(int index);

    /** Adds to the job's counts of inserted, updated and unchanged rows, if what the writer has done is committed. */
    void count(RowCounts rows);

    /**
     * This batch's transaction on the data source, which the engine commits or rolls back and closes. On the job
     * store's own data source it is the transaction that holds the checkpoint.
     */
    Connection connection(DataSource dataSource) throws SQLException;

    /** Runs the action if what the writer has done is {@link WriterTraits#inTransactionOf rolled back to be done again}. */
    void onRollback(Runnable action);

    /** Calls {@link Writer#write} for each item. If that fails the run, the items before count as written, and a retry does not repeat them. */
    void writeEach(Writer<? super T> writer) throws Exception;

    /**
     * Gives an inner writer a batch of other items, unless there are none.
     *
     * @param origins for an index of {@code others}, that of the item here which it stands for, and which is refused if it is
     */
    <U> void handOn(List<U> others, IntUnaryOperator origins, Writer<? super U> inner) throws Exception;

    /** Gives an inner writer a batch of the items' elements. A replay leaves out those that were written before. */
    <E> void handOnElements(Function<? super T, ? extends Iterable<? extends E>> elements, Writer<? super E> inner)
            throws Exception;
}
