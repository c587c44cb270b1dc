package dev.dataflow.jdbc.internal.load;

import dev.dataflow.jdbc.internal.RefusalSearch;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** One way to get rows into a table. It holds nothing of a connection between batches. */
public interface RowLoader {
    /** Adds the row as {@link #load} sends it, if that is in bulk. It may be called while a batch is being loaded. */
    default void pack(@Nullable Object[] values, CopyBuffer into) {}

    /** Whether {@link #load} may run on two connections at once, locking nothing but its own rows. */
    default boolean overlaps() {
        return false;
    }

    /** Writes the rows, and refuses those that the database does. */
    void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception;
}
