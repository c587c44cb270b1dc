package dev.dataflow.jdbc.internal.relation;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.keys.KeyedRows;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.RowFate;
import dev.dataflow.jdbc.internal.load.TypedBatch;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.relation.TableTree.Branch;
import dev.dataflow.jdbc.internal.relation.TreeLoad.Refused;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the children of rows that have just been written, and removes the children that they no longer have. */
record ChildWriter(Connection connection, @Nullable RunContext context, Turn turn) {
    interface Turn {
        /** Returns once these children may be stored. */
        void await(TableTree table, TypedBatch children) throws Exception;
    }

    void writeBelow(TableTree table, List<RowNode> nodes) throws Exception {
        // An insert that passes over a row leaves its children alone too.
        boolean onlyNew = table.options.mode() == TableOptions.Mode.IGNORE;
        for (int list = 0; list < table.branches.size(); list++) {
            int place = list;
            List<RowNode> parents = nodes.stream()
                    .filter(node -> node.lists.get(place) != null
                            && (onlyNew ? node.fate == RowFate.INSERTED : node.fate.isStored()))
                    .toList();
            if (!parents.isEmpty()) {
                write(table, place, references(table, table.branches.get(place), parents));
            }
        }
        table.load.touch(
                connection,
                nodes.stream()
                        .filter(node -> node.fate == RowFate.UNCHANGED && node.changedBelow)
                        .map(node -> requireNonNull(node.complete))
                        .toList());
    }

    /** Each parent by the values that its children refer to. Of several with one key, the last wins. */
    private Map<RowKey, RowNode> references(TableTree table, Branch branch, List<RowNode> parents) throws SQLException {
        Map<RowKey, RowNode> byReference = new LinkedHashMap<>();
        Map<List<TableColumn>, Map<RowKey, RowNode>> toFind = new HashMap<>();
        List<TableColumn> generated = ColumnMapping.named(table.options.referenced(), table.table);
        for (RowNode parent : parents) {
            TypedRow row = requireNonNull(parent.complete);
            RowKey known = row.generated != null ? row.generated : parent.stored;
            if (known != null) {
                byReference.put(
                        RowKey.of(
                                known.values(),
                                branch.referenced().stream()
                                        .mapToInt(generated::indexOf)
                                        .toArray()),
                        parent);
            } else {
                List<TableColumn> identity = row.layout.identity().orElseThrow();
                toFind.computeIfAbsent(identity, any -> new LinkedHashMap<>()).put(row.valuesOf(identity), parent);
            }
        }
        for (Map.Entry<List<TableColumn>, Map<RowKey, RowNode>> group : toFind.entrySet()) {
            // Locked, since two jobs that replaced one parent's children at once would each keep their own.
            Map<RowKey, List<KeyedRows.Found>> found = new KeyedRows(
                            table.table, group.getKey(), branch.referenced(), /* locking= */ isUpserted(branch))
                    .find(connection, group.getValue().keySet());
            group.getValue().forEach((key, parent) -> {
                RowKey reference = found.containsKey(key)
                        ? new RowKey(found.get(key).get(0).values())
                        : null;
                if (reference == null || reference.hasNull()) {
                    throw Refused.at(
                            parent,
                            "The table '%s' has no %s under the key %s once it is written, so its children have nothing to refer to."
                                    .formatted(table.table, TableColumn.names(branch.referenced()), key),
                            Batch.Cause.INVALID);
                }
                byReference.merge(reference, parent, (one, other) -> one.item > other.item ? one : other);
            });
        }
        return byReference;
    }

    private static boolean isUpserted(Branch branch) {
        return branch.tree().options.mode() != TableOptions.Mode.INSERT;
    }

    private void write(TableTree table, int list, Map<RowKey, RowNode> parents) throws Exception {
        Branch branch = table.branches.get(list);
        TableTree below = branch.tree();
        List<RowNode> children = new ArrayList<>();
        List<RowKey> references = new ArrayList<>();
        parents.forEach(
                (reference, parent) -> requireNonNull(parent.lists.get(list)).forEach(child -> {
                    children.add(child);
                    references.add(reference);
                }));
        @Nullable TypedRow[] rows = children.stream().map(child -> child.ready).toArray(TypedRow[]::new);
        below.load.late.complete(connection, rows, references::get, Refused.among(children));
        for (int index = 0; index < rows.length; index++) {
            RowNode child = children.get(index);
            child.complete = rows[index];
            child.fate = RowFate.INSERTED;
            child.changedBelow = false;
            child.stored = null;
        }
        if (isUpserted(branch)) {
            new StoredChildren(connection, branch, context).makeRoom(parents, list);
        }
        List<RowNode> pending = children.stream()
                .filter(child -> child.fate != RowFate.UNCHANGED)
                .toList();
        TypedBatch typed =
                new TypedBatch(pending.stream().map(child -> child.complete).toArray(TypedRow[]::new));
        turn.await(below, typed);
        RowFate[] fates = below.load.store(connection, typed, Refused.among(pending));
        for (int index = 0; index < fates.length; index++) {
            RowNode child = pending.get(index);
            child.fate = fates[index];
            if (child.fate == RowFate.INSERTED || child.fate == RowFate.UPDATED) {
                requireNonNull(child.parent).childChanged();
            }
        }
        writeBelow(below, children);
    }
}
