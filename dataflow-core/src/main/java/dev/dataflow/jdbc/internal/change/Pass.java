package dev.dataflow.jdbc.internal.change;

import dev.dataflow.RowChange;
import dev.dataflow.internal.gather.Receipts;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.history.ChangeTally;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import dev.dataflow.jdbc.internal.relation.RowTree;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of one pass over a change set have in common.
 *
 * @param scopes for stored values of the scope's columns, whether the database takes them for this one's
 */
record Pass(
        Connection connection,
        TableChanges set,
        RowTree tree,
        TableOptions options,
        GatheredColumns columns,
        PendingRows pending,
        Scope scope,
        Marks marks,
        ChangeTally tally,
        Map<RowKey, Boolean> scopes) {
    private static final int MOST_SCOPES = 10_000;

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

    /** The database has the last word, since to a collation 'ACME' may be 'acme'. */
    boolean isInScope(Map<String, @Nullable Object> stored) throws SQLException {
        if (scope.holds(stored)) {
            return true;
        }
        if (scopes.size() == MOST_SCOPES) {
            scopes.clear();
        }
        RowKey values = tree.keyOf(stored, scope.columns());
        Boolean within = scopes.get(values);
        if (within == null) {
            SqlQuery row = new Scope(tree, columns.key(), stored).condition();
            SqlQuery own = scope.condition();
            SqlQuery both = new SqlQuery(
                    "SELECT 1 FROM %s t WHERE %s AND %s".formatted(table().sql(), row.sql(), own.sql()),
                    Stream.concat(row.parameters().stream(), own.parameters().stream())
                            .toArray());
            try (ConnectionReset session =
                            table().dialect().enter(connection, table(), table().columns(), /* writing= */ false);
                    PreparedStatement query = connection.prepareStatement(both.sql())) {
                within = !Statements.all(
                                both.bind(query, table().dialect().types()).executeQuery(), any -> true)
                        .isEmpty();
            }
            scopes.put(values, within);
        }
        return within;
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
