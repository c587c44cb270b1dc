package dev.dataflow.jdbc.internal.load;

import dev.dataflow.Batch;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.UsageException;
import dev.dataflow.WriterTraits;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.jdbc.internal.ConfiguredWriter;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.mapping.UpsertKeys;
import dev.dataflow.jdbc.internal.relation.TableTree;
import dev.dataflow.jdbc.internal.relation.TreeLoad;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Inserts or upserts the batches of a run into a table, which it may first create. */
public final class TableWriter extends ConfiguredWriter implements BulkLoad.Provider<Object> {

    private volatile TargetTable latest;
    private TargetTable target;
    private @Nullable RunContext context;
    private @Nullable TableLoad feed;

    private @Nullable TreeLoad tree;
    private boolean overlapping;

    public TableWriter(DatabaseAccess database, TableOptions options, boolean uniqueKeys) {
        super(database, options, uniqueKeys, null);
        this.target = new TargetTable(database, options);
        this.latest = target;
    }

    @Override
    public WriterTraits<Object> traits() throws Exception {
        // Looked up afresh, since a writer may serve another run much later.
        TargetTable looked = new TargetTable(database, options);
        latest = looked;
        Optional<TableDefinition> table = looked.find();
        boolean rollsBack = table.isEmpty() || !table.get().has(TableDefinition.Trait.NOT_TRANSACTIONAL);
        boolean upserts = options.mode() == TableOptions.Mode.UPSERT && table.isPresent();
        return looked.describe(super.traits())
                .withGuarantee(
                        options.mode() == TableOptions.Mode.INSERT ? Guarantee.NEVER_RERUN : Guarantee.AT_LEAST_ONCE)
                .inTransactionOf(rollsBack ? database.dataSource() : null)
                .withUpsertKeys(upserts ? new UpsertKeys(table.get(), options) : null);
    }

    @Override
    public void prepare(RunContext run) throws SQLException {
        if (options.mode() != TableOptions.Mode.INSERT
                && !uniqueKeys
                && run.job().partition().isPresent()) {
            throw new UsageException(
                    "Partitions write in no order, so chance would decide which row of a repeated key stays in '%s'. Run the job whole, or declare withUniqueKeys() if no key repeats."
                            .formatted(options.table()));
        }
        requireNoParent();
        context = run;
        feed = null;
        tree = null;
        target = latest;
        overlapping = false;
        Optional<TableDefinition> table = target.find();
        if (table.isPresent() && options.writesRelatives()) {
            tree = treeOf(table.get());
        } else if (table.isPresent()) {
            feed = new TableLoad(target, table.get(), run);
            run.header().ifPresent(feed.typer::expect);
            // Partitions already write side by side.
            overlapping = table.get().relatesRowsByKeysAlone()
                    && feed.late.isApartFrom(Set.of(table.get().sql()))
                    && run.job().partition().isEmpty();
        }
    }

    private TreeLoad treeOf(TableDefinition table) throws SQLException {
        TableTree tables = new TableTree(target, table, context);
        if (context != null) {
            context.header().ifPresent(tables.load.typer::expect);
        }
        return new TreeLoad(tables, database, context);
    }

    @Override
    public @Nullable BulkLoad<Object, ?> bulkLoad(RowPacker packer) {
        return feed == null ? tree : feed.bulkLoad(packer, overlapping);
    }

    @Override
    public void writeAll(Batch<?> batch) throws Exception {
        if (options.writesRelatives()) {
            tree = tree == null ? treeOf(target.find().orElseThrow()) : tree;
            tree.writeAll(batch);
            return;
        }
        if (feed == null) {
            TableDefinition table = target.findOrCreate(batch, context);
            feed = new TableLoad(target, table, context);
            batch.onRollback(() -> feed = null);
        }
        feed.writeAll(batch);
    }

    @Override
    public void finish() throws SQLException {
        if (tree != null) {
            tree.finish();
        } else if (feed != null) {
            feed.typer.rule().finish();
        } else if (context != null && context.header().isPresent()) {
            target.createEmpty(context.header().get());
        }
    }
}
