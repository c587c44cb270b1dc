package dev.dataflow.jdbc.internal.relation;

import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.jdbc.internal.keys.KeyedRows;
import dev.dataflow.jdbc.internal.keys.RowComparison;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.value.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table and those of its children, whose stored rows it reads as {@link KeptRows maps}. */
public record RowTree(TableDefinition table, List<Branch> branches) {

    /**
     * @param name that of the list in a parent's map
     * @param referenced the parent's columns that the children refer to
     * @param foreign their own columns that do so
     */
    public record Branch(String name, RowTree tree, List<TableColumn> referenced, List<TableColumn> foreign) {
        /** None if the map has no such list. */
        @SuppressWarnings("unchecked")
        public List<Map<String, @Nullable Object>> in(@Nullable Map<String, @Nullable Object> parent) {
            return parent != null && parent.get(name) instanceof List<?> list
                    ? (List<Map<String, @Nullable Object>>) list
                    : List.of();
        }
    }

    public static RowTree of(TableTree tables) {
        List<Branch> branches = new ArrayList<>();
        List<String> taken = new ArrayList<>(TableColumn.names(tables.table.columns()));
        for (TableTree.Branch branch : tables.branches) {
            String name = branch.tree().table.toString();
            while (Names.of(taken).indexOf(name) >= 0) {
                name += " rows";
            }
            taken.add(name);
            branches.add(new Branch(name, of(branch.tree()), branch.referenced(), branch.foreign()));
        }
        return new RowTree(tables.table, branches);
    }

    /** The map's entries for those of these columns that it has. */
    public static Map<String, @Nullable Object> part(
            Map<String, @Nullable Object> row, Collection<TableColumn> columns) {
        Map<String, @Nullable Object> part = new LinkedHashMap<>();
        columns.stream()
                .filter(column -> row.containsKey(column.name()))
                .forEach(column -> part.put(column.name(), row.get(column.name())));
        return part;
    }

    /** What follows a query to lock its rows against all others, also those that would come to refer to them. */
    public String lockToDelete() {
        return table.dialect().lockingClause().isEmpty() ? "" : " FOR UPDATE";
    }

    /** The map's values for these of the table's columns, as they are written. */
    public RowKey keyOf(Map<String, @Nullable Object> row, List<TableColumn> columns) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = ColumnConverter.ofKept(table.dialect().types(), columns.get(i))
                    .of(row.get(columns.get(i).name()));
        }
        return new RowKey(values);
    }

    /**
     * The rows of each key that has any, with all columns of all their children.
     *
     * @param wanted the columns to read, to which those that children refer to are added
     * @param lock what follows each query
     */
    public Map<RowKey, List<Map<String, @Nullable Object>>> read(
            Connection connection,
            List<TableColumn> key,
            Collection<RowKey> keys,
            Collection<TableColumn> wanted,
            String lock)
            throws SQLException {
        List<TableColumn> columns = table.columns().stream()
                .filter(column -> wanted.contains(column)
                        || branches.stream().anyMatch(branch -> branch.referenced.contains(column)))
                .toList();
        Map<RowKey, List<Map<String, @Nullable Object>>> rows = new HashMap<>();
        new KeyedRows(table, key, columns, lock, /* asRead= */ false)
                .find(connection, keys.stream().filter(one -> !one.hasNull()).toList())
                .forEach((one, found) -> rows.put(
                        one,
                        found.stream().map(row -> toMap(columns, row.values())).toList()));
        for (Branch branch : branches) {
            List<Map<String, @Nullable Object>> parents =
                    rows.values().stream().flatMap(List::stream).toList();
            List<RowKey> references = parents.stream()
                    .map(parent -> keyOf(parent, branch.referenced))
                    .toList();
            Map<RowKey, List<Map<String, @Nullable Object>>> children =
                    branch.tree.read(connection, branch.foreign, references, branch.tree.table.writable(), lock);
            for (int i = 0; i < parents.size(); i++) {
                parents.get(i).put(branch.name, children.getOrDefault(references.get(i), List.of()));
            }
        }
        return rows;
    }

    private Map<String, @Nullable Object> toMap(List<TableColumn> columns, @Nullable Object[] values) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < values.length; i++) {
            map.put(columns.get(i).name(), KeptRows.kept(table, columns.get(i), values[i]));
        }
        return map;
    }

    /** Those of the columns in which the given map has another value than the stored one. */
    public List<TableColumn> differing(
            Map<String, @Nullable Object> given,
            Map<String, @Nullable Object> stored,
            Collection<TableColumn> columns) {
        TypeSystem types = table.dialect().types();
        return columns.stream()
                .filter(column -> given.containsKey(column.name())
                        && !RowComparison.isSame(types, column, given.get(column.name()), stored.get(column.name())))
                .toList();
    }

    /** Whether each list that the given map has holds the stored children in some order, as far as it says anything of them. */
    public boolean hasSameChildren(Map<String, @Nullable Object> given, Map<String, @Nullable Object> stored) {
        return branches.stream()
                .allMatch(branch ->
                        !given.containsKey(branch.name) || branch.tree.areSame(branch.in(given), branch.in(stored)));
    }

    public boolean areSame(List<Map<String, @Nullable Object>> given, List<Map<String, @Nullable Object>> stored) {
        if (given.size() != stored.size()) {
            return false;
        }
        // As a rule they come in the same order, and the first that is left matches.
        Deque<Map<String, @Nullable Object>> left = new ArrayDeque<>(stored);
        for (Map<String, @Nullable Object> one : given) {
            Optional<Map<String, @Nullable Object>> same = left.stream()
                    .filter(other -> !awaitsCode(one)
                            && differing(one, other, table.columns()).isEmpty()
                            && hasSameChildren(one, other))
                    .findFirst();
            if (same.isEmpty()) {
                return false;
            }
            left.remove(same.get());
        }
        return true;
    }

    /** Whether the map has a code whose parent was not there when it was gathered. */
    public static boolean awaitsCode(Map<String, @Nullable Object> given) {
        return given.keySet().stream().anyMatch(AwaitedCode::isName);
    }

    /** The map with the source's titles for such codes. */
    public static Map<String, @Nullable Object> titled(Map<String, @Nullable Object> given) {
        Map<String, @Nullable Object> titled = new LinkedHashMap<>();
        given.forEach((name, value) -> titled.put(AwaitedCode.titleOf(name), value));
        return titled;
    }
}
