package dev.dataflow.spring.internal;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;

/** The batch's connection as a transaction manager gets it: ending its transaction is left to the engine. */
public final class LentConnection {

    private LentConnection() {}

    @SuppressWarnings("ReferenceEquality")
    public static Connection of(Connection connection) {
        return (Connection) Proxy.newProxyInstance(
                LentConnection.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) -> {
                    try {
                        return switch (method.getName()) {
                            case "commit", "close", "setAutoCommit" -> null;
                            case "rollback" -> arguments == null ? null : method.invoke(connection, arguments);
                            case "equals" -> proxy == arguments[0];
                            default -> method.invoke(connection, arguments);
                        };
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }
}
