package dev.dataflow.jdbc;

import java.sql.Connection;
import java.util.List;

/**
 * Writes items on a connection, which it neither commits nor closes.
 *
 * @param <T> the type of the items
 */
@FunctionalInterface
public interface SqlWrite<T> {

    /**
     * Writes all the items before it returns. If it throws because of an item's data, its statements are rolled back
     * and it is called again with fewer items; so it must have no effect outside the transaction.
     */
    void write(Connection connection, List<T> items) throws Exception;

    /**
     * As {@link #write}, for code that changes its items, as JPA gives entities their ids.
     *
     * @return puts the items back as they were, if they are rolled back after all and are to be written again
     */
    default Runnable writeUndoably(Connection connection, List<T> items) throws Exception {
        write(connection, items);
        return () -> {};
    }
}
