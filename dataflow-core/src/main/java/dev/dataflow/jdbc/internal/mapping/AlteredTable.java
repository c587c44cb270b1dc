package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.load.CopyBuffer;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.TypedRow;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Converts rows again for a table that was altered during the run. Each value keeps the column of the same name, and is
 * typed again for it.
 */
public final class AlteredTable {
    private final TableDefinition table;
    private final RowLayouts layouts;
    private final CopyBuffer packing = new CopyBuffer();

    public AlteredTable(TableDefinition table, TableOptions options, @Nullable RunContext context) {
        this.table = table;
        this.layouts = new RowLayouts(options, context);
    }

    /** @throws RejectedItemException if a value no longer fits */
    @SuppressWarnings("ReferenceEquality")
    public TypedRow retype(TypedRow row) {
        if (row.layout.load().table() == table) {
            return row;
        }
        RowLayout latest = row.layout.latest();
        if (latest.load().table() != table) {
            latest.giveWayTo(adapted(latest, row.source.get().header()));
        }
        return row.layout.type(row.source.get(), row.source, packing);
    }

    private RowLayout adapted(RowLayout layout, Header header) {
        LoadPlan before = layout.load();
        LoadPlan load = new LoadPlan(
                table, now(before.columns()), now(before.key()), now(before.updated()), now(before.touched()));
        if (!load.key().isEmpty()
                && table.keys().stream().noneMatch(key -> Set.copyOf(key).equals(Set.copyOf(load.key())))) {
            throw lost("the unique key", load.key());
        }
        return layouts.of(load, header, layout.mapping);
    }

    private List<TableColumn> now(List<TableColumn> earlier) {
        List<TableColumn> writable = table.writable();
        List<TableColumn> gone =
                earlier.stream().filter(column -> !writable.contains(column)).toList();
        if (!gone.isEmpty()) {
            throw lost("the columns", gone);
        }
        return earlier.stream()
                .map(column -> writable.get(writable.indexOf(column)))
                .toList();
    }

    private DataflowException lost(String what, List<TableColumn> columns) {
        return new DataflowException(
                "The table '%s' was altered during the job, and has lost %s %s. Undo that or change the job, and retry it."
                        .formatted(table, what, TableColumn.names(columns)));
    }
}
