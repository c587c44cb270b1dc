package dev.dataflow.jdbc.internal.change;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.load.TargetTable;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.relation.KeptRows;
import dev.dataflow.jdbc.internal.relation.RowTree;
import dev.dataflow.jdbc.internal.relation.TableTree;
import dev.dataflow.jdbc.internal.relation.TreeLoad;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table of a change set, with the writer's options as they apply to it.
 *
 * @param key as it is named, with the columns of the scope that it needs to be unique; none if it is not named
 */
record GatheringTarget(
        TargetTable target, TableTree tables, RowTree tree, List<TableColumn> key, Scope scope, Marks marks) {

    /** Fails if the table cannot take such a change set. */
    static GatheringTarget of(TargetTable given, TableDefinition table, ChangeOptions changes, RunContext context)
            throws SQLException {
        if (table.has(TableDefinition.Trait.NOT_TRANSACTIONAL)) {
            throw new DataflowException(
                    "The table '%s' has no transactions, so it cannot be %s safely. Change its engine to InnoDB."
                            .formatted(table, changes.replacing() == null ? "changed all at once" : "replaced"));
        }
        for (TableColumn own : WorkTables.OWN) {
            if (table.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(own.name()))) {
                throw new DataflowException(
                        "The table '%s' has a column '%s', and the tables in which its rows are gathered need that name. Rename it, or use a plain insert or upsert."
                                .formatted(table, own.name()));
            }
        }
        TableOptions options = given.options();
        List<TableColumn> key = keyOf(table, options, changes);
        if (options.mode() == TableOptions.Mode.INSERT
                && changes.looksAtRows()
                && table.identity().isEmpty()) {
            throw new DataflowException(
                    "History and guards must find a row of the table '%s' again. Give it a primary key whose columns are NOT NULL."
                            .formatted(table));
        }
        ColumnMapping.named(
                changes.guards().stream()
                        .map(Guard::column)
                        .filter(Objects::nonNull)
                        .toList(),
                table);
        TargetTable target =
                given.with(options.keyed(options.mode(), TableColumn.names(key)).as(TableOptions.Role.GATHERING));
        TableTree tables = new TableTree(target, table, context);
        context.header().ifPresent(tables.load.typer::expect);
        RowTree tree = RowTree.of(tables);
        return new GatheringTarget(
                target,
                tables,
                tree,
                key,
                Scope.of(tree, changes.scope(), options, context),
                new Marks(tree, changes.missing(), options, context));
    }

    private static List<TableColumn> keyOf(TableDefinition table, TableOptions options, ChangeOptions changes) {
        List<TableColumn> named = ColumnMapping.named(options.key(), table);
        List<TableColumn> allowed = Stream.concat(named.stream(), ColumnMapping.named(changes.scope(), table).stream())
                .toList();
        return named.isEmpty()
                ? named
                : table.keys().stream()
                        .filter(key -> key.containsAll(named) && allowed.containsAll(key))
                        .min(Comparator.comparingInt(List::size))
                        .orElseThrow(() -> ColumnMapping.noKey(table, named));
    }

    TableDefinition table() {
        return tree.table();
    }

    TableOptions options() {
        return target.options();
    }

    /** @param adding takes only new rows, and so refuses one whose key another session has added; null if it cannot be had */
    record Loads(TreeLoad any, @Nullable TreeLoad adding) {}

    /** The loads that write gathered rows. They look the tables up, and so are made before the transaction. */
    Loads applying(GatheredColumns columns, ChangeOptions changes, RunContext context) throws SQLException {
        TableOptions options = options().keyed(options().mode(), TableColumn.names(columns.key()));
        if (!options.updated().isEmpty()) {
            options = options.updating(
                    Stream.concat(options.updated().stream(), TableColumn.names(marks.columns).stream())
                            .toList());
        }
        options = KeptRows.applying(options, tree);
        if (options.mode() == TableOptions.Mode.INSERT && changes.looksAtRows()) {
            options = options.referencedBy(TableColumn.names(table().identity().orElseThrow()));
        }
        TargetTable applied = options.supply().lookups().isEmpty()
                ? target.with(options)
                : new TargetTable(target.database(), options);
        TableDefinition table = applied.find().orElseThrow();
        TableTree any = new TableTree(applied, table, context);
        // A lookup among the table's own rows needs them all in their order.
        boolean adds = !columns.key().isEmpty() && !any.load.late.refersToOwnRows();
        return new Loads(
                new TreeLoad(any, target.database(), context),
                adds ? new TreeLoad(any.adding(applied, context), target.database(), context) : null);
    }
}
