package dev.dataflow.jdbc.internal.mysql;

import static java.util.stream.Collectors.joining;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Changes a session's numeric variables for as long as a query runs. */
final class MySqlSession {
    private MySqlSession() {}

    /** Sets each variable to its expression, until the result is closed. */
    static ConnectionReset set(Connection connection, Map<String, String> variables) throws SQLException {
        List<String> names = List.copyOf(variables.keySet());
        String restore = Statements.query(connection, "SELECT @@session." + String.join(", @@session.", names), row -> {
                    StringJoiner before = new StringJoiner(", ", "SET ", "");
                    for (int i = 0; i < names.size(); i++) {
                        before.add(names.get(i) + " = " + row.getString(i + 1));
                    }
                    return before.toString();
                })
                .get(0);
        Statements.execute(
                connection,
                names.stream().map(name -> name + " = " + variables.get(name)).collect(joining(", ", "SET ", "")));
        return () -> Statements.execute(connection, restore);
    }
}
