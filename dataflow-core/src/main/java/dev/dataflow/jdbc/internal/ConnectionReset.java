package dev.dataflow.jdbc.internal;

import java.sql.SQLException;

/** Puts a connection back as it was. */
public interface ConnectionReset extends AutoCloseable {
    ConnectionReset NOTHING = () -> {};

    @Override
    void close() throws SQLException;
}
