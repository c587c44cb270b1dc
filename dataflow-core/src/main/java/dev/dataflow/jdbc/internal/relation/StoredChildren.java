package dev.dataflow.jdbc.internal.relation;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.keys.KeyedRows;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.RowFate;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.relation.TableTree.Branch;
import dev.dataflow.jdbc.internal.relation.TreeLoad.Refused;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares parents' stored children with those of their items, and deletes the ones that are to go. Children with a key go
 * if the item lacks that key. Those without one stay if they are the very same, and else all of them go.
 */
record StoredChildren(
        Connection connection, Branch branch, @Nullable RunContext context) {
    /** @param list the place of the branch among its parent's */
    void makeRoom(Map<RowKey, RowNode> parents, int list) throws SQLException {
        TableDefinition table = branch.tree().table;
        Set<TableColumn> read = new LinkedHashSet<>(columnsToDelete(branch));
        Set<RowKey> keys = new HashSet<>();
        Set<LoadPlan> loads = Collections.newSetFromMap(new IdentityHashMap<>());
        parents.values()
                .forEach(parent -> requireNonNull(parent.lists.get(list)).forEach(child -> {
                    TypedRow row = requireNonNull(child.complete);
                    List<TableColumn> key = row.layout.load().key();
                    loads.add(row.layout.load());
                    if (!key.isEmpty() && !keys.add(row.valuesOf(key))) {
                        throw Refused.at(
                                child,
                                "Its %s %s come twice, and only one of the two would be kept."
                                        .formatted(TableColumn.names(key), row.valuesOf(key)),
                                Batch.Cause.CONFLICT);
                    }
                }));
        loads.forEach(load -> read.addAll(load.key().isEmpty() ? load.columns() : load.key()));
        List<TableColumn> wanted = List.copyOf(read);
        // Another job may have written a parent that seemed new, but without an index looking costs a scan of the
        // table.
        List<RowKey> asked = parents.keySet().stream()
                .filter(reference ->
                        branch.indexed() || requireNonNull(parents.get(reference)).fate != RowFate.INSERTED)
                .toList();
        if (!branch.indexed() && !asked.isEmpty() && context != null) {
            context.notice("The table '%s' has no index on %s, so each batch reads all of it. Add one."
                    .formatted(table, TableColumn.names(branch.foreign())));
        }
        // A transaction that reads from a snapshot would miss the children that another has written since.
        boolean locking = connection.getTransactionIsolation() > Connection.TRANSACTION_READ_COMMITTED;
        List<@Nullable Object[]> doomed = new ArrayList<>();
        new KeyedRows(table, branch.foreign(), wanted, locking)
                .find(connection, asked)
                .forEach((reference, stored) -> {
                    RowNode parent = requireNonNull(parents.get(reference));
                    List<RowNode> given = requireNonNull(parent.lists.get(list));
                    List<TableColumn> key = given.isEmpty()
                            ? List.of()
                            : requireNonNull(given.get(0).complete)
                                    .layout
                                    .load()
                                    .key();
                    int[] places = key.stream().mapToInt(wanted::indexOf).toArray();
                    List<KeyedRows.Found> gone = key.isEmpty()
                            ? keepsAll(given, stored, wanted) ? List.of() : stored
                            : stored.stream()
                                    .filter(row -> !keys.contains(RowKey.of(row.values(), places)))
                                    .toList();
                    if (!gone.isEmpty()) {
                        if (key.isEmpty() && !given.isEmpty()) {
                            refuseCascade(parent);
                        }
                        parent.childChanged();
                        gone.forEach(row -> doomed.add(row.values()));
                    }
                });
        delete(branch, doomed);
    }

    /** Whether the stored rows are the given ones in some order. If so, it tells each given one that it is there. */
    private boolean keepsAll(List<RowNode> given, List<KeyedRows.Found> stored, List<TableColumn> wanted) {
        if (given.size() != stored.size()) {
            return false;
        }
        List<KeyedRows.Found> left = new ArrayList<>(stored);
        List<KeyedRows.Found> matches = new ArrayList<>();
        for (RowNode child : given) {
            TypedRow row = requireNonNull(child.complete);
            LoadPlan load = row.layout.load();
            List<TableColumn> compared = load.columns().stream()
                    .filter(column -> !load.touched().contains(column))
                    .toList();
            int[] places = compared.stream().mapToInt(wanted::indexOf).toArray();
            RowKey values = RowKey.of(row.values(), load.placesOf(compared));
            KeyedRows.Found same = left.stream()
                    .filter(one -> RowKey.of(one.values(), places).equals(values))
                    .findFirst()
                    .orElse(null);
            if (same == null) {
                return false;
            }
            left.remove(same);
            matches.add(same);
        }
        int[] referenced = ColumnMapping.named(branch.tree().options.referenced(), branch.tree().table).stream()
                .mapToInt(wanted::indexOf)
                .toArray();
        for (int i = 0; i < given.size(); i++) {
            given.get(i).fate = RowFate.UNCHANGED;
            given.get(i).stored = RowKey.of(matches.get(i).values(), referenced);
        }
        return true;
    }

    /** To delete and insert a child that has only changed would take with it what other tables hold about it. */
    private void refuseCascade(RowNode parent) {
        List<String> others = branch.tree().cascades(connection);
        if (!others.isEmpty()) {
            throw Refused.at(
                    parent,
                    "Its children in '%s' have changed, and to replace them would delete or change rows of %s. Give the children a key."
                            .formatted(branch.tree().table, others),
                    Batch.Cause.INVALID);
        }
    }

    /** What must be read of a row to delete it: its identity, and then what its own children refer to. */
    private static List<TableColumn> columnsToDelete(Branch of) {
        TableTree tree = of.tree();
        return Stream.concat(
                        identityOf(of).stream(), tree.branches.stream().flatMap(below -> below.referenced().stream()))
                .distinct()
                .toList();
    }

    /** Without one, all of a parent's children go, and those that stay are written again. */
    private static List<TableColumn> identityOf(Branch of) {
        return of.tree().table.identity().orElse(of.foreign());
    }

    /** @param rows begin with the values of {@link #columnsToDelete} */
    private void delete(Branch of, List<@Nullable Object[]> rows) throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        List<TableColumn> columns = columnsToDelete(of);
        for (Branch below : of.tree().branches) {
            int[] places =
                    below.referenced().stream().mapToInt(columns::indexOf).toArray();
            List<RowKey> references = rows.stream()
                    .map(row -> RowKey.of(row, places))
                    .filter(key -> !key.hasNull())
                    .toList();
            List<@Nullable Object[]> children = new ArrayList<>();
            new KeyedRows(below.tree().table, below.foreign(), columnsToDelete(below))
                    .find(connection, references)
                    .values()
                    .forEach(found -> found.forEach(child -> children.add(child.values())));
            delete(below, children);
        }
        List<TableColumn> identity = identityOf(of);
        int[] first = IntStream.range(0, identity.size()).toArray();
        new KeyedRows(of.tree().table, identity, List.of())
                .delete(
                        connection,
                        rows.stream()
                                .map(row -> RowKey.of(row, first))
                                .distinct()
                                .toList());
    }
}
