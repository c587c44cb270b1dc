package dev.dataflow;

import dev.dataflow.internal.commit.MemoryJournal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * Where one attempt of a run keeps its progress: the engine's only seam with storage.
 *
 * <p>Transactions are recorded and committed one at a time, perhaps on a thread other than the job's, and the next may
 * already be open for a table that is loaded on two connections. The engine opens none for
 * a run that reads nothing and has nothing to record.
 */
public interface Journal {

    /**
     * Where this attempt starts: {@link Checkpoint#START}, {@link Checkpoint#inheriting}, or an earlier attempt's last
     * checkpoint if that has a position.
     */
    Checkpoint start();

    /** Whether the journal's transactions run on this data source, so that a writer's rows can commit with them. */
    boolean shares(DataSource dataSource);

    /** Whether it wants {@link Transaction#recordKeys the keys} of the items. It is asked once the parts are open. */
    default boolean followsKeys() {
        return false;
    }

    Transaction begin() throws SQLException;

    /** A journal that keeps nothing, and so cannot resume. */
    static Journal inMemory() {
        return inMemory(rejection -> {});
    }

    /** A journal that keeps nothing, but hands on each rejection as its batch commits. */
    static Journal inMemory(Consumer<Rejection> rejections) {
        return new MemoryJournal(rejections);
    }

    /**
     * The keys of an item, whether it was written, filtered or rejected.
     *
     * @param awaitingParent if a writer rejected it for a missing parent, its index among the batch's rejections; else -1
     */
    record KeyedItem(List<String> keys, int awaitingParent) {}

    /** The transaction of one batch. */
    interface Transaction extends AutoCloseable {

        /** The transaction's connection, lent to the writers on a data source that the journal {@link #shares}. */
        Connection connection() throws SQLException;

        /**
         * Stores the checkpoint and the batch's rejections, as the transaction's last statements. Throws if this attempt
         * no longer owns the job. The engine commits the batch's other connections between this and {@link #commit}.
         */
        void record(Checkpoint checkpoint, List<Rejection> rejections) throws SQLException;

        /**
         * Takes the place of {@link #record} for the last batch of a run that has rejected nothing, and has nothing left to do
         * but close its reader. So the job may end in this transaction.
         */
        default void recordLast(Checkpoint checkpoint) throws SQLException {
            record(checkpoint, List.of());
        }

        /** Follows {@link #record} with the batch's items in order, if every writer has {@link WriterTraits#upsertKeys keys}. */
        default void recordKeys(Supplier<List<KeyedItem>> items) throws SQLException {}

        void commit() throws SQLException;

        /** Rolls back unless committed, and releases the connection. */
        @Override
        void close() throws SQLException;
    }
}
