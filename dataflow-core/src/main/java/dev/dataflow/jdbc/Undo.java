package dev.dataflow.jdbc;

import java.sql.SQLException;

/** Puts a connection back as it was. */
interface Undo extends AutoCloseable {
    Undo NOTHING = () -> {};

    @Override
    void close() throws SQLException;
}
