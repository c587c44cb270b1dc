package dev.dataflow.jdbc.internal.load;

import dev.dataflow.internal.EncodedRow;
import dev.dataflow.jdbc.internal.RefusalSearch;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** One way to get rows into a table. It holds nothing of a connection between batches. */
public interface RowLoader {
    /**
     * Adds some of a row's values as {@link #load} sends them, if that is in bulk. A row is packed from its first value to
     * its last, in one call or in two. It may be called while a batch is being loaded.
     */
    default void pack(@Nullable Object[] values, int from, int to, CopyBuffer into) {}

    /** The row as it is, if {@link #pack} would make the same of it, and no column would refuse a value that its source could hold. */
    default byte @Nullable [] packedAlready(EncodedRow row) {
        return null;
    }

    /** Whether {@link #load} may run on two connections at once, locking nothing but its own rows. */
    default boolean overlaps() {
        return false;
    }

    /** Whether it only inserts, and sends the {@link TypedRows#id ids} that were reserved for the rows. */
    default boolean takesIds() {
        return false;
    }

    /** Writes the rows, and refuses those that the database does. */
    void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception;
}
