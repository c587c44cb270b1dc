package dev.dataflow.jdbc;

import java.sql.Connection;

/** One way to get rows into a table. It holds nothing of a connection between batches. */
interface Loader {

    /** Writes the rows, and refuses those that the database does. */
    void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception;
}
