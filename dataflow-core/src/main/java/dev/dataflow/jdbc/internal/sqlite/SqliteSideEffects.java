package dev.dataflow.jdbc.internal.sqlite;

import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.SideEffectCheck;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds out whether replacing a table in SQLite changes other tables, by guarding each with temporary triggers. Virtual
 * tables, such as a full-text index, take none and may change.
 */
record SqliteSideEffects(JdbcDialect dialect) implements SideEffectCheck {
    private static final String CASCADES = """
            SELECT DISTINCT t.name FROM pragma_table_list t, pragma_foreign_key_list(t.name, t.schema) k
            WHERE t.schema = ?1 AND t.name <> ?2 AND lower(k."table") = lower(?2)
            AND k.on_delete NOT IN ('RESTRICT', 'NO ACTION')""";

    private static final String OTHERS = """
            SELECT name FROM pragma_table_list
            WHERE schema = ? AND name <> ? AND type = 'table' AND name NOT LIKE 'sqlite!_%' ESCAPE '!'\
            """;

    static final Pattern GUARD = Pattern.compile("dataflow_guard_(\\d+)_");

    @Override
    public List<String> ofDeleting(Connection connection, TableDefinition table) throws SQLException {
        return Statements.texts(
                connection, CASCADES, table.name().schema(), table.name().table());
    }

    @Override
    public List<String> of(
            Connection connection, TableDefinition table, DatabaseAccess.Change change, LongSupplier deleted)
            throws SQLException {
        TableName name = table.name();
        List<String> others = SqliteCatalog.hasTriggers(table)
                ? Statements.texts(connection, OTHERS, name.schema(), name.table())
                : List.of();
        List<String> guards = new ArrayList<>();
        for (int i = 0; i < others.size(); i++) {
            for (String event : List.of("DELETE", "UPDATE")) {
                String guard = "dataflow_guard_" + i + "_" + event;
                String sql = "CREATE TEMP TRIGGER %s AFTER %s ON %s BEGIN SELECT RAISE(ABORT, '%1$s'); END"
                        .formatted(guard, event, name.sibling(others.get(i)).sql(dialect));
                Statements.execute(connection, sql);
                guards.add(guard);
            }
        }
        try {
            change.on(connection);
        } catch (SQLException e) {
            // The rollback that follows removes the guards.
            Matcher guard = GUARD.matcher(String.valueOf(e.getMessage()));
            if (!guard.find()) {
                throw e;
            }
            return List.of(others.get(Integer.parseInt(guard.group(1))));
        }
        for (String guard : guards) {
            Statements.execute(connection, "DROP TRIGGER temp." + guard);
        }
        return List.of();
    }
}
