package dev.dataflow.jdbc;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** One way to get rows into a table. It holds nothing of a connection between batches. */
interface Loader {

    /** The form in which {@link #load} wants a row's values. It may be called while an earlier batch is being loaded. */
    default @Nullable Object[] pack(@Nullable Object[] values) {
        return values;
    }

    /** Writes the rows, and refuses those that the database does. */
    void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception;
}
