package dev.dataflow.jdbc.internal.change;

import dev.dataflow.RowChange;
import dev.dataflow.internal.gather.Receipts;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.history.ChangeTally;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.relation.RowTree;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the parts of one pass over a change set have in common. */
record Pass(
        Connection connection,
        TableChanges set,
        RowTree tree,
        TableOptions options,
        GatheredColumns columns,
        PendingRows pending,
        Scope scope,
        Marks marks,
        ChangeTally tally) {

    TableDefinition table() {
        return tree.table();
    }

    /** The columns by which history knows a row. */
    List<TableColumn> id() {
        return table().identity().orElse(columns.key());
    }

    /** What must be read of any row: how it is known, and whether it is in scope and marked. */
    Set<TableColumn> essentials() {
        Set<TableColumn> all = new HashSet<>(id());
        Stream.of(
                        columns.key(),
                        scope.columns(),
                        marks.columns,
                        ColumnMapping.named(options.supply().touched(), table()))
                .forEach(all::addAll);
        return all;
    }

    RowKey keyOf(Map<String, @Nullable Object> row) {
        return tree.keyOf(row, columns.key());
    }

    /** The stored row of each of these rows' keys that has one. */
    Map<RowKey, Map<String, @Nullable Object>> stored(
            List<Map<String, @Nullable Object>> rows, Collection<TableColumn> wanted, String lock) throws SQLException {
        Map<RowKey, Map<String, @Nullable Object>> stored = new HashMap<>();
        if (!columns.key().isEmpty()) {
            tree.read(connection, columns.key(), rows.stream().map(this::keyOf).toList(), wanted, lock)
                    .forEach((key, found) -> stored.put(key, found.get(0)));
        }
        return stored;
    }

    /** @param row as it is stored, if it is */
    RowChange change(
            RowChange.Kind kind,
            Map<String, @Nullable Object> row,
            @Nullable Map<String, @Nullable Object> before,
            @Nullable Map<String, @Nullable Object> after,
            Receipts.Place place) {
        return tally.change(
                kind,
                RowTree.part(row, columns.key().isEmpty() ? id() : columns.key()),
                RowTree.part(row, id()),
                before,
                after,
                place.file(),
                place.line());
    }
}
