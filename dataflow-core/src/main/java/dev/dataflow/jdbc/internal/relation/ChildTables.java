package dev.dataflow.jdbc.internal.relation;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ForeignKey;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.load.TargetTable;
import dev.dataflow.jdbc.internal.mapping.ChildList;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a table of children in the catalog, and how it refers to its parent. */
final class ChildTables {
    private ChildTables() {}

    static TableTree.Branch branch(
            ChildList list, TableDefinition parent, TargetTable parentTarget, @Nullable RunContext context)
            throws SQLException {
        TableOptions given = list.table();
        // Without creating(), a missing table would be answered with the advice to use that.
        TargetTable target = new TargetTable(parentTarget.database(), given.creating());
        TableDefinition table = target.find()
                .orElseThrow(() ->
                        new DataflowException("The table '%s' does not exist. Create it with its foreign key to '%s'."
                                .formatted(given.table(), parent)));
        for (TableDefinition each : List.of(parent, table)) {
            if (each.has(TableDefinition.Trait.NOT_TRANSACTIONAL)) {
                throw new DataflowException(
                        "The table '%s' has no transactions, so an item could not be written whole. Change its engine to InnoDB."
                                .formatted(each));
            }
        }
        ForeignKey key = target.database()
                .look((connection, dialect) ->
                        foreignKey(connection, table, parent, given.supply().inherited()));
        List<TableColumn> foreign = key.columnsIn(table);
        List<String> inherited = TableColumn.names(foreign);
        TableOptions options = keyed(
                        given, table, inherited, parentTarget.options().mode())
                .supplied(supply -> supply.inheriting(inherited))
                .as(parentTarget.options().role())
                .inZone(given.zone() == null ? parentTarget.options().zone() : given.zone());
        boolean indexed = target.database().look((connection, dialect) -> isIndexed(connection, table, inherited));
        return new TableTree.Branch(
                list, new TableTree(target.with(options), table, context), key.referencedIn(parent), foreign, indexed);
    }

    private static ForeignKey foreignKey(
            Connection connection, TableDefinition table, TableDefinition parent, List<String> named)
            throws SQLException {
        List<TableColumn> wanted = ColumnMapping.named(named, table);
        List<ForeignKey> keys = table.dialect().catalog().foreignKeys(connection, table.name()).stream()
                .filter(key -> key.refersTo(parent)
                        && (wanted.isEmpty() || Set.copyOf(key.columnsIn(table)).equals(Set.copyOf(wanted))))
                .toList();
        if (keys.size() == 1) {
            return keys.get(0);
        }
        List<TableColumn> identity = parent.identity().orElse(List.of());
        if (keys.isEmpty() && !named.isEmpty() && identity.size() == named.size()) {
            return new ForeignKey(named, parent.name(), TableColumn.names(identity));
        }
        throw new DataflowException(
                "The table '%s' has %s foreign key to '%s'. Name its columns that hold the parent's primary key, with childOf."
                        .formatted(table, keys.isEmpty() ? "no" : "more than one", parent));
    }

    /** Only under an upsert can a parent have children already. */
    private static TableOptions keyed(
            TableOptions given, TableDefinition table, List<String> inherited, TableOptions.Mode ofParent) {
        if (ofParent == TableOptions.Mode.INSERT || ofParent == TableOptions.Mode.IGNORE) {
            return given.keyed(TableOptions.Mode.INSERT, List.of());
        }
        if (given.key().isEmpty()) {
            return given.keyed(TableOptions.Mode.UPSERT_IF_KEYED, List.of());
        }
        Set<TableColumn> named = Set.copyOf(ColumnMapping.named(given.key(), table));
        boolean whole = table.keys().stream().anyMatch(key -> Set.copyOf(key).equals(named));
        return given.keyed(
                TableOptions.Mode.UPSERT,
                whole
                        ? given.key()
                        : Stream.concat(inherited.stream(), given.key().stream())
                                .toList());
    }

    private static boolean isIndexed(Connection connection, TableDefinition table, List<String> columns)
            throws SQLException {
        TableName name = table.name();
        DatabaseMetaData metadata = connection.getMetaData();
        String catalog = metadata.supportsSchemasInTableDefinitions() ? connection.getCatalog() : name.schema();
        return table.keys().stream().anyMatch(key -> columns.contains(key.get(0).name()))
                || Statements.all(
                                metadata.getIndexInfo(catalog, name.schema(), name.table(), false, true),
                                row -> row.getInt("ORDINAL_POSITION") == 1
                                        && columns.contains(row.getString("COLUMN_NAME")))
                        .contains(true);
    }
}
