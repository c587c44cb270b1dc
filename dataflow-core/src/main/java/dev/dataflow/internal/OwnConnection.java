package dev.dataflow.internal;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Borrows a connection that a run may commit and roll back. */
public final class OwnConnection {
    /** It would lend the connection of the caller's open transaction. The core knows no Spring. */
    private static final String PROXY = "org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy";

    private OwnConnection() {}

    public static Connection from(DataSource dataSource) throws SQLException {
        for (Class<?> type = dataSource.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(PROXY)) {
                try {
                    return from(
                            (DataSource) type.getMethod("getTargetDataSource").invoke(dataSource));
                } catch (ReflectiveOperationException e) {
                    throw new LinkageError("The proxy has no target", e);
                }
            }
        }
        return dataSource.getConnection();
    }
}
