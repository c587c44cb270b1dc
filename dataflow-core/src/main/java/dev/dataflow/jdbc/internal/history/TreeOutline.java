package dev.dataflow.jdbc.internal.history;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.relation.RowTree;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A {@link RowTree} as it is stored with a change set, which may be applied or undone after the job's options and the tables have changed.
 *
 * @param name that of its list in a parent's map
 * @param touched the columns that do not make a row a changed one
 */
public record TreeOutline(
        String name,
        TableName table,
        Map<String, Limits> columns,
        List<String> touched,
        List<String> referenced,
        List<String> foreign,
        List<TreeOutline> children) {

    /** What a column holds. */
    public record Limits(String type, int size, int scale) {
        static Limits of(TableColumn column) {
            return new Limits(column.typeName(), column.size(), column.scale());
        }

        boolean fitInto(Limits other) {
            return type.equals(other.type) && size <= other.size && scale <= other.scale;
        }
    }

    public static TreeOutline of(RowTree tree, TableOptions options) {
        return of(new RowTree.Branch("", tree, List.of(), List.of()), options);
    }

    private static TreeOutline of(RowTree.Branch branch, TableOptions options) {
        TableDefinition table = branch.tree().table();
        Map<String, Limits> columns = new LinkedHashMap<>();
        table.writable().forEach(column -> columns.put(column.name(), Limits.of(column)));
        List<TreeOutline> children = new ArrayList<>();
        for (RowTree.Branch below : branch.tree().branches()) {
            children.add(of(below, options.children().get(children.size()).table()));
        }
        return new TreeOutline(
                branch.name(),
                table.name(),
                columns,
                TableColumn.names(ColumnMapping.named(options.supply().touched(), table)),
                TableColumn.names(branch.referenced()),
                TableColumn.names(branch.foreign()),
                children);
    }

    /**
     * The tables as they are now. It fails if a column might no longer hold a value as it was kept.
     *
     * @param mayLose whether a column may have been dropped
     */
    public RowTree find(Connection connection, JdbcDialect dialect, boolean mayLose) throws SQLException {
        TableDefinition now = dialect.catalog().read(connection, table);
        Map<String, Limits> limits = new HashMap<>();
        now.writable().forEach(column -> limits.put(column.name(), Limits.of(column)));
        List<String> altered = new ArrayList<>();
        columns.forEach((column, then) -> {
            Limits current = limits.get(column);
            if (current == null ? !mayLose : !then.fitInto(current)) {
                altered.add(column);
            }
        });
        if (!altered.isEmpty()) {
            throw new DataflowException(
                    "The table '%s' was left as it was: its columns %s were altered since the job began. %s."
                            .formatted(
                                    now, altered, mayLose ? "Its old values might not fit them" : "Run the job again"));
        }
        List<RowTree.Branch> branches = new ArrayList<>();
        for (TreeOutline child : children) {
            RowTree tree = child.find(connection, dialect, mayLose);
            branches.add(new RowTree.Branch(
                    child.name,
                    tree,
                    ColumnMapping.named(child.referenced, now),
                    ColumnMapping.named(child.foreign, tree.table())));
        }
        return new RowTree(now, branches);
    }
}
