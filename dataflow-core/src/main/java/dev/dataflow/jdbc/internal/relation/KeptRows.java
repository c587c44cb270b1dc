package dev.dataflow.jdbc.internal.relation;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.ChildList;
import dev.dataflow.jdbc.internal.mapping.ColumnChoices;
import dev.dataflow.jdbc.internal.mapping.ColumnSupply;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.value.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns converted items into maps that can be stored, and those into rows that are written as the items would have been. A map has
 * the table's own column names, {@link TypeSystem#toKeep kept} values, and a list of maps for each {@link RowTree.Branch branch}.
 */
public final class KeptRows {
    private static final int MOST_HEADERS = 256;

    private final Map<List<String>, Header> headers = new HashMap<>();

    public static @Nullable Object kept(TableDefinition table, TableColumn column, @Nullable Object written) {
        return written == null ? null : table.dialect().types().toKeep(column, written);
    }

    /** The row, if the item is that alone and all its lookups are done. */
    public static @Nullable TypedRow plain(RowNode node) {
        TypedRow row = requireNonNull(node.ready);
        return node.lists.isEmpty() && (row.late == null || !awaits(row.late)) ? row : null;
    }

    /** Whether any of these values is an id that is not known yet. */
    public static boolean awaits(@Nullable Object[] values) {
        for (Object value : values) {
            if (value instanceof AwaitedCode) {
                return true;
            }
        }
        return false;
    }

    /** How the item's own row was typed. */
    public static RowLayout layoutOf(RowNode node) {
        return node.typed.layout;
    }

    /** The values that these columns of an item's own row have just been given. */
    public static RowKey written(RowNode node, List<TableColumn> columns) {
        return requireNonNull(node.complete).valuesOf(columns);
    }

    /** The item as it came to the writer, without its children. */
    public static Row sourceOf(RowNode node) {
        return node.typed.source.get();
    }

    /** The columns that the item gives a value, unlike its parent or the clock. */
    public static List<TableColumn> given(RowLayout layout) {
        return layout.load().columns().stream()
                .filter(column -> !layout.supplied().inherited().contains(column)
                        && !layout.supplied().clocks().contains(column))
                .toList();
    }

    public static Map<String, @Nullable Object> toMap(RowTree tree, RowNode node) {
        TypedRow row = requireNonNull(node.ready);
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (TableColumn column : given(row.layout)) {
            Object value = row.value(row.layout.load().columns().indexOf(column));
            if (value instanceof AwaitedCode code) {
                map.putAll(code.cells());
            } else {
                map.put(column.name(), kept(tree.table(), column, value));
            }
        }
        for (int i = 0; i < node.lists.size(); i++) {
            RowTree.Branch branch = tree.branches().get(i);
            List<RowNode> children = node.lists.get(i);
            if (children != null) {
                map.put(
                        branch.name(),
                        children.stream()
                                .map(child -> toMap(branch.tree(), child))
                                .toList());
            }
        }
        return map;
    }

    /** The options with which {@link #toRow} rows are written as these would have written their items. */
    public static TableOptions applying(TableOptions given, RowTree tree) {
        ColumnSupply supply = given.supply();
        Map<String, Optional<Object>> constants = new LinkedHashMap<>(supply.constants());
        constants.keySet().removeIf(name -> Names.of(supply.touched()).indexOf(name) < 0);
        List<ChildList> children = new ArrayList<>();
        for (RowTree.Branch branch : tree.branches()) {
            children.add(new ChildList(
                    branch.name(),
                    null,
                    applying(given.children().get(children.size()).table(), branch.tree())));
        }
        return new TableOptions(
                tree.table().name(),
                given.mode(),
                given.key(),
                given.updated(),
                false,
                new ColumnChoices(Map.of(), List.of("*"), false),
                given.zone(),
                new ColumnSupply(
                        constants, supply.touched(), AwaitedCode.renamed(supply.lookups()), supply.inherited()),
                children,
                List.of(),
                TableOptions.Role.APPLYING);
    }

    public Row toRow(RowTree tree, Map<String, @Nullable Object> map) {
        if (headers.size() == MOST_HEADERS) {
            headers.clear();
        }
        Header header = headers.computeIfAbsent(List.copyOf(map.keySet()), KeptRows::headerOf);
        @Nullable Object[] values = map.values().toArray();
        for (RowTree.Branch branch : tree.branches()) {
            if (map.containsKey(branch.name())) {
                values[header.indexOf(branch.name())] = branch.in(map).stream()
                        .map(child -> toRow(branch.tree(), child))
                        .toList();
            }
        }
        return header.row(values);
    }

    private static Header headerOf(List<String> names) {
        Header header = Header.of(names);
        for (String name : names) {
            header =
                    AwaitedCode.titleOf(name).equals(name) ? header : header.withTitle(name, AwaitedCode.titleOf(name));
        }
        return header.sparse();
    }

    /** The item with its own row in another form. */
    public static RowNode retyped(RowNode node, UnaryOperator<TypedRow> change) {
        return new RowNode(change.apply(node.typed), node.lists);
    }
}
