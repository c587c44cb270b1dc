package dev.dataflow.jdbc.internal.change;

import dev.dataflow.Decision;
import dev.dataflow.RunContext;
import dev.dataflow.internal.gather.Gathering;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.relation.KeptRows;
import java.util.List;
import java.util.function.Function;

/**
 * The columns of a job's first item. Items that have just these are stored in columns, where SQL can compare and copy them.
 *
 * @param key none for a plain insert
 */
record GatheredColumns(List<TableColumn> key, List<TableColumn> usual) {

    static GatheredColumns settle(RunContext context, long set, RowLayout first) {
        context.settle(
                decision(set, "key"), () -> TableColumn.names(first.load().key()));
        context.settle(decision(set, "columns"), () -> TableColumn.names(KeptRows.given(first)));
        return settled(context, set, first.load().table(), List.of());
    }

    /** @param named the key, if no item has come */
    static GatheredColumns settled(RunContext context, long set, TableDefinition table, List<TableColumn> named) {
        Function<String, List<TableColumn>> columns = part -> context.settled(decision(set, part))
                .map(names -> ColumnMapping.named(names, table))
                .orElse(named);
        return new GatheredColumns(columns.apply("key"), columns.apply("columns"));
    }

    static Decision<List<String>> decision(long set, String part) {
        return Decision.names(Gathering.TOPIC + set + " " + part);
    }

    /** Of these columns, those whose change makes a stored row a changed one. */
    List<TableColumn> compared(List<TableColumn> columns, TableDefinition table, TableOptions options) {
        List<TableColumn> updated = ColumnMapping.named(options.updated(), table);
        List<TableColumn> touched = ColumnMapping.named(options.supply().touched(), table);
        return options.mode() != TableOptions.Mode.UPSERT
                ? List.of()
                : columns.stream()
                        .filter(column -> !key.contains(column)
                                && !touched.contains(column)
                                && (updated.isEmpty() || updated.contains(column)))
                        .toList();
    }
}
