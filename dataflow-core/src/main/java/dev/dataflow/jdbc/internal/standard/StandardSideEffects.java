package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.SideEffectCheck;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds out whether replacing a table may change other tables, from JDBC's foreign keys and, where the catalog is known,
 * its triggers.
 */
public record StandardSideEffects(Vendor vendor) implements SideEffectCheck {
    private static final Set<Integer> HARMLESS =
            Set.of(DatabaseMetaData.importedKeyNoAction, DatabaseMetaData.importedKeyRestrict);

    private static final String TRIGGERS = """
            SELECT TRIGGER_NAME FROM INFORMATION_SCHEMA.TRIGGERS
            WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ? AND EVENT_MANIPULATION = 'DELETE'\
            """;

    @Override
    public List<String> ofDeleting(Connection connection, TableDefinition table) throws SQLException {
        TableName name = table.name();
        DatabaseMetaData metadata = connection.getMetaData();
        List<String> reached = new ArrayList<>();
        Statements.all(metadata.getExportedKeys(connection.getCatalog(), name.schema(), name.table()), row -> {
            TableName child = new TableName(row.getString("FKTABLE_SCHEM"), row.getString("FKTABLE_NAME"));
            return !HARMLESS.contains(row.getInt("DELETE_RULE"))
                    && !child.equals(name)
                    && reached.add(child.seenFrom(name));
        });
        Optional<String> triggers = deleteTriggers(metadata);
        if (triggers.isPresent()) {
            // What a trigger does cannot be seen here.
            for (String trigger : Statements.texts(connection, triggers.get(), name.schema(), name.table())) {
                reached.add("any table that the trigger %s writes to".formatted(trigger));
            }
        }
        return reached;
    }

    /** The query for their names, by schema and table. */
    private Optional<String> deleteTriggers(DatabaseMetaData metadata) throws SQLException {
        return switch (vendor) {
            case DERBY -> Optional.of("""
                    SELECT TRIGGERNAME FROM SYS.SYSTRIGGERS g JOIN SYS.SYSTABLES t ON t.TABLEID = g.TABLEID
                    JOIN SYS.SYSSCHEMAS s ON s.SCHEMAID = t.SCHEMAID WHERE SCHEMANAME = ? AND TABLENAME = ? AND EVENT = 'D'""");
            case ORACLE -> Optional.of("""
                    SELECT TRIGGER_NAME FROM ALL_TRIGGERS
                    WHERE TABLE_OWNER = ? AND TABLE_NAME = ? AND TRIGGERING_EVENT LIKE '%DELETE%'""");
            case SQL_SERVER -> Optional.of("""
                    SELECT g.name FROM sys.triggers g JOIN sys.trigger_events e ON e.object_id = g.object_id
                    WHERE OBJECT_SCHEMA_NAME(g.parent_id) = ? AND OBJECT_NAME(g.parent_id) = ? AND e.type_desc = 'DELETE'""");
            case HSQLDB, OTHER ->
                Statements.all(metadata.getTables(null, null, "%", null), StandardCatalog::tableOf).stream()
                        .filter(view -> view.toString().equalsIgnoreCase("INFORMATION_SCHEMA.TRIGGERS"))
                        .findAny()
                        .map(found -> TRIGGERS);
        };
    }
}
