package dev.dataflow.jdbc.internal;

import java.sql.SQLException;

/** An action that puts a connection back as it was, for try-with-resources. */
public interface ConnectionReset extends AutoCloseable {
    ConnectionReset NOTHING = () -> {};

    @Override
    void close() throws SQLException;
}
