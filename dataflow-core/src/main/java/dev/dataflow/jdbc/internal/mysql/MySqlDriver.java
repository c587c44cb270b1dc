package dev.dataflow.jdbc.internal.mysql;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.read.ResultCursor;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * What differs between MariaDB's driver and MySQL's in streaming a result. The second is no dependency of this library,
 * and is reached by reflection.
 */
record MySqlDriver(Connection connection, boolean mariaDb) {
    private static final String CONNECTION = "com.mysql.cj.jdbc.JdbcConnection";
    private static final String PROPERTY = "com.mysql.cj.conf.RuntimeProperty";

    static boolean isMariaDb(Connection connection) throws SQLException {
        return connection.getMetaData().getDriverName().contains("MariaDB");
    }

    int streamingFetchSize() {
        return mariaDb ? ResultCursor.FIRST_FETCH : Integer.MIN_VALUE;
    }

    /** Its rows come in binary; as text a FLOAT has only six digits. */
    PreparedStatement prepareOnServer(String sql) throws SQLException {
        if (mariaDb) {
            org.mariadb.jdbc.Connection own = connection.unwrap(org.mariadb.jdbc.Connection.class);
            return own.prepareInternal(
                    sql, Statement.NO_GENERATED_KEYS, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, true);
        }
        try {
            Class<?> own = Class.forName(CONNECTION);
            return (PreparedStatement)
                    own.getMethod("serverPrepareStatement", String.class).invoke(connection.unwrap(own), sql);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof SQLException cause
                    ? cause
                    : new SQLException(
                            "This driver gives only six digits of a FLOAT. Select the column as (name + 0e0).", e);
        }
    }

    /** Keeps MySQL's driver from setting net_write_timeout to ten minutes as it begins to stream. */
    ConnectionReset leaveWriteTimeout() throws SQLException {
        if (mariaDb) {
            return ConnectionReset.NOTHING;
        }
        try {
            Class<?> own = Class.forName(CONNECTION);
            Method properties = own.getMethod("getPropertySet");
            Object timeout = properties
                    .getReturnType()
                    .getMethod("getProperty", String.class)
                    .invoke(properties.invoke(connection.unwrap(own)), "netTimeoutForStreamingResults");
            Object before = Class.forName(PROPERTY).getMethod("getValue").invoke(timeout);
            set(timeout, 0);
            return () -> set(timeout, before);
        } catch (ReflectiveOperationException e) {
            // Some other driver, which has no such habit.
            return ConnectionReset.NOTHING;
        }
    }

    private static void set(Object property, Object value) throws SQLException {
        try {
            Class.forName(PROPERTY).getMethod("setValue", Object.class).invoke(property, value);
        } catch (ReflectiveOperationException e) {
            throw new SQLException("The driver's netTimeoutForStreamingResults could not be set.", e);
        }
    }
}
