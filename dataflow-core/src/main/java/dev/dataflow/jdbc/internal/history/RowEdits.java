package dev.dataflow.jdbc.internal.history;

import dev.dataflow.RejectedItemException;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.RowRejections;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.keys.KeyConditions;
import dev.dataflow.jdbc.internal.keys.KeyedRows;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.RowStatement;
import dev.dataflow.jdbc.internal.relation.RowTree;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements that change one stored row and its children. Those of many rows are sent together. */
public final class RowEdits {
    public static final String KEPT = "A trigger or a policy keeps the row as it is.";

    private final List<Edit> edits = new ArrayList<>();

    /** @param turn children are deleted before their parents, and inserted after them; updates come in between */
    private record Statement(int turn, String sql) {}

    private record Edit(Statement statement, LoadPlan load, RowKey values) {}

    /** @param depth 1 for the root of the tree */
    public void delete(RowTree tree, List<TableColumn> id, Map<String, @Nullable Object> row, int depth) {
        for (RowTree.Branch branch : tree.branches()) {
            List<TableColumn> ofChild = branch.tree().table().identity().orElse(branch.foreign());
            branch.in(row).forEach(child -> delete(branch.tree(), ofChild, child, depth + 1));
        }
        TableDefinition table = tree.table();
        edits.add(new Edit(
                new Statement(-depth, "DELETE FROM %s WHERE %s".formatted(table.sql(), KeyConditions.same(table, id))),
                new LoadPlan(table, id),
                tree.keyOf(row, id)));
    }

    /** Gives the row these values for these columns. */
    public void update(
            RowTree tree,
            List<TableColumn> id,
            Map<String, @Nullable Object> row,
            List<TableColumn> columns,
            Map<String, @Nullable Object> values) {
        TableDefinition table = tree.table();
        String sql = new LoadPlan(table, columns, id, columns, List.of())
                        .update(table.dialect().types()::placeholder) + " WHERE " + KeyConditions.same(table, id);
        // A column may be both set and compared.
        List<TableColumn> parameters = Stream.concat(
                        columns.stream(), id.stream().map(column -> column.titled("the old " + column.name())))
                .toList();
        RowKey all = new RowKey(Stream.of(tree.keyOf(values, columns), tree.keyOf(row, id))
                .flatMap(part -> Arrays.stream(part.values()))
                .toArray());
        edits.add(new Edit(new Statement(0, sql), new LoadPlan(table, parameters), all));
    }

    /** Brings a row back, with its id. */
    void insert(RowTree tree, Map<String, @Nullable Object> row, int depth) {
        TableDefinition table = tree.table();
        List<TableColumn> columns = table.writable().stream()
                .filter(column -> row.containsKey(column.name()))
                .toList();
        LoadPlan load = new LoadPlan(table, columns);
        String sql = "%s%s VALUES (%s)"
                .formatted(
                        load.insertInto(),
                        columns.stream().anyMatch(table.dialect()::mayRefuseOwnId) ? " OVERRIDING SYSTEM VALUE" : "",
                        TableColumn.join(columns, ", ", table.dialect().types()::placeholder));
        edits.add(new Edit(new Statement(depth, sql), load, tree.keyOf(row, columns)));
        tree.branches().forEach(branch -> branch.in(row).forEach(child -> insert(branch.tree(), child, depth + 1)));
    }

    /** Makes each row's edits whole, or rejects it. */
    public static void run(Connection connection, JdbcDialect dialect, List<RowEdits> rows, RowRejections rejections)
            throws Exception {
        new RefusalSearch(dialect)
                .write(
                        connection,
                        rows.size(),
                        (from, to) -> send(connection, dialect, rows.subList(from, to)),
                        (index, failure) -> RejectionReasons.reject(rejections, index, failure, dialect));
    }

    private static void send(Connection connection, JdbcDialect dialect, List<RowEdits> rows) throws SQLException {
        Map<Statement, List<Edit>> groups = rows.stream()
                .flatMap(row -> row.edits.stream())
                .collect(Collectors.groupingBy(
                        Edit::statement,
                        () -> new TreeMap<>(
                                Comparator.comparingInt(Statement::turn).thenComparing(Statement::sql)),
                        Collectors.toList()));
        for (List<Edit> group : groups.values()) {
            LoadPlan load = group.get(0).load;
            try (ConnectionReset session =
                            dialect.enter(connection, load.table(), load.columns(), /* writing= */ true);
                    RowStatement statement =
                            new RowStatement(connection, group.get(0).statement.sql, load, load.columns())) {
                statement.executeAll(group.stream()
                        .<@Nullable Object[]>map(edit -> edit.values.values())
                        .toList());
                dialect.checkDeferred(connection, load.table());
            }
            // A row that stays without a word must keep the children that were deleted before it.
            if (group.get(0).statement.turn < 0
                    && !new KeyedRows(load.table(), load.columns(), List.of())
                            .find(connection, group.stream().map(Edit::values).toList())
                            .isEmpty()) {
                throw new RejectedItemException(KEPT);
            }
        }
    }
}
