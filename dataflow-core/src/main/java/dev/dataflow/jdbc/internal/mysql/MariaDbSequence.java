package dev.dataflow.jdbc.internal.mysql;

import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.IdSequence;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The sequence of a column whose default is its next value. Whoever may insert into the table may move it. */
record MariaDbSequence(String column, String name, Numbers numbers) implements IdSequence {

    private static final String DEFAULTS = """
            SELECT column_name, substring(column_default, 9, char_length(column_default) - 9) FROM information_schema.columns
            WHERE table_schema = ? AND table_name = ? AND column_default REGEXP '^nextval[(]`[^`]+`[.]`[^`]+`[)]$'\
            """;

    static List<IdSequence> of(Connection connection, TableDefinition table) throws SQLException {
        List<IdSequence> sequences = new ArrayList<>();
        TableName name = table.name();
        Map<String, String> defaults = Statements.pairs(connection, DEFAULTS, name.schema(), name.table());
        for (Map.Entry<String, String> column : defaults.entrySet()) {
            for (Numbers numbers : numbersOf(connection, column.getValue())) {
                sequences.add(new MariaDbSequence(column.getKey(), column.getValue(), numbers));
            }
        }
        return sequences;
    }

    /** None if the sequence cycles. An increment of 0 stands for the server's own, which is positive. */
    private static List<Numbers> numbersOf(Connection connection, String name) throws SQLException {
        return Statements.query(
                connection,
                "SELECT IF(increment = 0, 1, increment), minimum_value, maximum_value FROM %s WHERE NOT cycle_option"
                        .formatted(name),
                row -> new Numbers(row.getLong(1), row.getLong(2), row.getLong(3)));
    }

    @Override
    public Optional<String> movePast(Connection connection, long id) throws SQLException {
        // The server ignores a value that lies behind.
        Statements.execute(connection, "SELECT SETVAL(%s, %s)".formatted(name, id));
        return Optional.empty();
    }
}
