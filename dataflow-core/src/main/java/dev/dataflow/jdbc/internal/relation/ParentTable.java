package dev.dataflow.jdbc.internal.relation;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.Lookup;
import dev.dataflow.jdbc.internal.catalog.ForeignKey;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The table that a lookup reads, as the catalog has it.
 *
 * @param by its columns of the code
 * @param taken those whose values the lookup gives
 * @param alsoFilled the other columns that a created parent gets
 */
public record ParentTable(
        Lookup lookup,
        TableDefinition table,
        List<TableColumn> by,
        List<TableColumn> taken,
        List<TableColumn> alsoFilled) {
    public static ParentTable of(Connection connection, TableDefinition child, Lookup lookup) throws SQLException {
        TableCatalog catalog = child.dialect().catalog();
        List<TableColumn> filled = ColumnMapping.named(lookup.columns(), child);
        // A key of just these columns goes before one that also has, say, a tenant's.
        List<ForeignKey> keys = catalog.foreignKeys(connection, child.name()).stream()
                .filter(key -> key.columnsIn(child).containsAll(filled))
                .sorted(Comparator.comparingInt(key -> key.columns().size()))
                .toList();
        if (lookup.table() == null && keys.isEmpty()) {
            throw new DataflowException(
                    "No foreign key of the table '%s' says what %s refers to. Name the lookup's table."
                            .formatted(child, lookup.columns()));
        }
        TableName name = lookup.table() == null ? keys.get(0).parent() : TableName.parse(lookup.table());
        TableDefinition parent = catalog.find(connection, name)
                .orElseThrow(() -> new DataflowException(
                        "The table '%s', in which %s is looked up, does not exist. Check its name."
                                .formatted(name, lookup.columns())));
        List<TableColumn> taken = lookup.taken().isEmpty()
                ? keys.stream()
                        .filter(key -> key.refersTo(parent))
                        .findFirst()
                        .map(key -> filled.stream()
                                .map(column -> key.referencedIn(parent)
                                        .get(key.columnsIn(child).indexOf(column)))
                                .toList())
                        .or(parent::identity)
                        .orElse(List.of())
                : ColumnMapping.named(lookup.taken(), parent);
        if (taken.size() != filled.size()) {
            throw new DataflowException(
                    "The lookup of %s would take %s of the table '%s'. Name one of its columns to take for each."
                            .formatted(lookup.columns(), TableColumn.names(taken), parent));
        }
        ParentTable found = new ParentTable(
                lookup,
                parent,
                ColumnMapping.named(lookup.by(), parent),
                taken,
                ColumnMapping.named(List.copyOf(lookup.alsoFilled().keySet()), parent));
        if (found.creates()) {
            found.requireCreatable();
        }
        return found;
    }

    private void requireCreatable() {
        if (table.keys().stream().noneMatch(key -> Set.copyOf(key).equals(Set.copyOf(by)))) {
            throw new DataflowException(
                    "A lookup cannot create rows of the table '%s', which has no unique key on %s. Add one."
                            .formatted(table, lookup.by()));
        }
        List<TableColumn> lacking = new LoadPlan(table, inputs()).lacking();
        if (!lacking.isEmpty() && !table.has(TableDefinition.Trait.TRIGGERS)) {
            throw new DataflowException(
                    "A lookup cannot create rows of the table '%s', which needs %s too. Name the source's title for each beside 'creating', or give them a default."
                            .formatted(table, TableColumn.names(lacking)));
        }
    }

    boolean creates() {
        return lookup.unknown() == Lookup.Unknown.CREATE;
    }

    /** A column for each of the lookup's {@link ColumnSupply#titlesOf titles}. */
    List<TableColumn> inputs() {
        return Stream.concat(by.stream(), alsoFilled.stream()).toList();
    }
}
