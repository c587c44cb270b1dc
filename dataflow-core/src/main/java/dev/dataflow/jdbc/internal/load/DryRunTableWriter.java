package dev.dataflow.jdbc.internal.load;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.WriterTraits;
import dev.dataflow.jdbc.internal.catalog.NewTable;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.RowTyper;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stands in for a table's writer in a dry run: checks columns and values, and only reads the catalog. */
final class DryRunTableWriter implements BatchWriter<Object> {
    private final TargetTable target;
    private @Nullable RunContext context;
    private @Nullable RowTyper typer;

    DryRunTableWriter(TargetTable target) {
        this.target = target;
    }

    @Override
    public void prepare(RunContext run) throws SQLException {
        context = run;
        Optional<TableDefinition> table = target.find();
        if (table.isPresent()) {
            typer = new RowTyper(table.get(), table.get(), target.options(), run);
            run.header().ifPresent(typer::expect);
        }
    }

    @Override
    public void writeAll(Batch<?> batch) throws SQLException {
        if (typer == null) {
            TableDefinition table =
                    NewTable.holding(batch.items(), target.options(), context).imagine(target.dialect());
            requireNonNull(context)
                    .notice("Dry run: the table '%s' would be created, with the columns %s."
                            .formatted(table, ColumnMapping.brief(TableColumn.names(table.columns()))));
            typer = new RowTyper(table, table, target.options(), context);
        }
        for (int index = 0; index < batch.size(); index++) {
            try {
                typer.type(batch.items().get(index));
            } catch (RejectedItemException e) {
                batch.reject(index, requireNonNull(e.getMessage()));
            }
        }
        typer.rule().judge();
    }

    @Override
    public void finish() {
        if (typer != null) {
            typer.rule().finish();
        }
    }

    @Override
    public WriterTraits<Object> traits() throws Exception {
        return BatchWriter.super.traits().withName("table " + target.options().table());
    }
}
