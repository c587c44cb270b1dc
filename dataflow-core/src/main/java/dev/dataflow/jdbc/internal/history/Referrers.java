package dev.dataflow.jdbc.internal.history;

import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ForeignKey;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.keys.KeyConditions;
import dev.dataflow.jdbc.internal.keys.KeyedRows;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import dev.dataflow.jdbc.internal.relation.RowTree;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds out which other rows refer to rows that are about to be deleted, or to their children. */
public final class Referrers {
    private final RowTree tree;
    private final List<Reference> references = new ArrayList<>();
    private final List<Referrers> below = new ArrayList<>();

    /** What the deletion would reach, though its rows cannot be looked at. */
    private final List<String> unseen = new ArrayList<>();

    private record Reference(TableDefinition table, List<TableColumn> columns, List<TableColumn> referenced) {}

    public Referrers(Connection connection, RowTree tree) throws SQLException {
        this.tree = tree;
        TableDefinition table = tree.table();
        TableCatalog catalog = table.dialect().catalog();
        List<TableName> names = catalog.referrers(connection, table.name());
        for (TableName name : names) {
            TableDefinition other = catalog.read(connection, name);
            for (ForeignKey key : catalog.foreignKeys(connection, name)) {
                if (key.refersTo(table)
                        && tree.branches().stream()
                                .noneMatch(
                                        branch -> branch.tree().table().name().equals(name)
                                                && branch.foreign().equals(key.columnsIn(other)))) {
                    references.add(new Reference(other, key.columnsIn(other), key.referencedIn(table)));
                }
            }
        }
        table.dialect().sideEffects().ofDeletingBeyond(connection, table, names).stream()
                .filter(other -> tree.branches().stream()
                        .noneMatch(branch -> branch.tree()
                                .table()
                                .name()
                                .seenFrom(table.name())
                                .equals(other)))
                .forEach(other -> unseen.add(other + " (which this user cannot wholly see)"));
        for (RowTree.Branch branch : tree.branches()) {
            below.add(new Referrers(connection, branch.tree()));
        }
    }

    /** Whether any row could be referred to. */
    public boolean exist() {
        return !references.isEmpty() || !unseen.isEmpty() || below.stream().anyMatch(Referrers::exist);
    }

    /** Those of the tables of this branch. */
    Referrers below(int branch) {
        return below.get(branch);
    }

    /** For each row, the names of the tables that refer to it. */
    public List<Set<String>> of(Connection connection, List<Map<String, @Nullable Object>> rows) throws SQLException {
        List<Set<String>> found =
                rows.stream().<Set<String>>map(row -> new TreeSet<>(unseen)).toList();
        for (Reference reference : references) {
            List<RowKey> keys = rows.stream()
                    .map(row -> tree.keyOf(row, reference.referenced))
                    .toList();
            Set<RowKey> used = new KeyedRows(reference.table, reference.columns, List.of())
                    .find(
                            connection,
                            keys.stream().filter(key -> !key.hasNull()).toList())
                    .keySet();
            for (int i = 0; i < keys.size(); i++) {
                if (used.contains(keys.get(i)) && !isOnlyOwn(connection, reference, rows.get(i), keys.get(i))) {
                    found.get(i)
                            .add(reference.table.name().seenFrom(tree.table().name()));
                }
            }
        }
        for (int list = 0; list < below.size(); list++) {
            RowTree.Branch branch = tree.branches().get(list);
            Iterator<Set<String>> ofChildren = below.get(list)
                    .of(
                            connection,
                            rows.stream()
                                    .flatMap(row -> branch.in(row).stream())
                                    .toList())
                    .iterator();
            for (int i = 0; i < rows.size(); i++) {
                for (int left = branch.in(rows.get(i)).size(); left > 0; left--) {
                    found.get(i).addAll(ofChildren.next());
                }
            }
        }
        return found;
    }

    /** Whether the one row that refers to this one is itself, as the head of a hierarchy may. */
    private boolean isOnlyOwn(Connection connection, Reference reference, Map<String, @Nullable Object> row, RowKey key)
            throws SQLException {
        TableDefinition table = reference.table;
        if (!table.name().equals(tree.table().name())
                || !tree.keyOf(row, reference.columns).equals(key)) {
            return false;
        }
        SqlQuery count = new SqlQuery(
                "SELECT count(*) FROM %s WHERE %s".formatted(table.sql(), KeyConditions.same(table, reference.columns)),
                key.values());
        try (PreparedStatement statement = connection.prepareStatement(count.sql())) {
            return Statements.all(
                                    count.bind(statement, table.dialect().types())
                                            .executeQuery(),
                                    found -> found.getLong(1))
                            .get(0)
                    == 1;
        }
    }
}
