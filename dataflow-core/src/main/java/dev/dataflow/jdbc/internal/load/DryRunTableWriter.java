package dev.dataflow.jdbc.internal.load;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.RunContext;
import dev.dataflow.WriterTraits;
import dev.dataflow.jdbc.internal.catalog.NewTable;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.relation.TableTree;
import dev.dataflow.jdbc.internal.relation.TreeLoad;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stands in for a table's writer in a dry run: checks columns, values and codes, and only reads. */
final class DryRunTableWriter implements BatchWriter<Object> {
    private final TargetTable target;
    private @Nullable RunContext context;
    private @Nullable TreeLoad tables;

    DryRunTableWriter(TargetTable target) {
        this.target = target;
    }

    @Override
    public void prepare(RunContext run) throws SQLException {
        context = run;
        Optional<TableDefinition> table = target.find();
        if (table.isPresent()) {
            TableTree tree = new TableTree(target, table.get(), run);
            run.header().ifPresent(tree.load.typer::expect);
            tables = new TreeLoad(tree, target.database(), run);
        }
    }

    @Override
    public void writeAll(Batch<?> batch) throws Exception {
        if (tables == null) {
            TableDefinition table =
                    NewTable.holding(batch.items(), target.options(), context).imagine(target.dialect());
            requireNonNull(context)
                    .notice("Dry run: the table '%s' would be created, with the columns %s."
                            .formatted(table, ColumnMapping.brief(TableColumn.names(table.columns()))));
            tables = new TreeLoad(new TableTree(target, table, context), target.database(), context);
        }
        tables.check(batch);
    }

    @Override
    public void finish() {
        if (tables != null) {
            tables.finish();
        }
    }

    @Override
    public WriterTraits<Object> traits() throws Exception {
        return BatchWriter.super.traits().withName("table " + target.options().table());
    }
}
