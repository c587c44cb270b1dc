package dev.dataflow.jdbc.internal.load;

import dev.dataflow.Batch;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.UsageException;
import dev.dataflow.WriterTraits;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.mapping.UpsertKeys;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Inserts or upserts the batches of a run into a table, which it may first create. */
public final class TableWriter implements JdbcWriter, BulkLoad.Provider<Object> {
    private final DatabaseAccess database;
    private final TableOptions options;

    private final boolean uniqueKeys;
    private volatile TargetTable latest;
    private TargetTable target;
    private @Nullable RunContext context;
    private @Nullable TableLoad feed;

    private @Nullable SecondConnection second;

    public TableWriter(DatabaseAccess database, TableOptions options, boolean uniqueKeys) {
        this.uniqueKeys = uniqueKeys;
        this.database = database;
        this.options = options;
        this.target = new TargetTable(database, options);
        this.latest = target;
    }

    @Override
    public JdbcWriter updating(String... columns) {
        return new TableWriter(database, options.updating(List.of(columns)), uniqueKeys);
    }

    @Override
    public JdbcWriter columns(Map<String, String> titles) {
        return new TableWriter(database, options.titled(titles), uniqueKeys);
    }

    @Override
    public JdbcWriter ignoring(String... titles) {
        return new TableWriter(database, options.ignoring(List.of(titles)), uniqueKeys);
    }

    @Override
    public JdbcWriter inZone(ZoneId zone) {
        return new TableWriter(database, options.inZone(zone), uniqueKeys);
    }

    @Override
    public JdbcWriter creatingTable() {
        return new TableWriter(database, options.creating(), uniqueKeys);
    }

    @Override
    public JdbcWriter byPosition() {
        return new TableWriter(database, options.positional(), uniqueKeys);
    }

    @Override
    public JdbcWriter withUniqueKeys() {
        return new TableWriter(database, options, true);
    }

    @Override
    public WriterTraits<Object> traits() throws Exception {
        // Looked up afresh, since a writer may serve another run much later.
        TargetTable looked = new TargetTable(database, options);
        latest = looked;
        Optional<TableDefinition> table = looked.find();
        boolean rollsBack = table.isEmpty() || !table.get().has(TableDefinition.Trait.NOT_TRANSACTIONAL);
        boolean upserts = options.mode() == TableOptions.Mode.UPSERT && table.isPresent();
        return looked.describe(JdbcWriter.super.traits())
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
        context = run;
        feed = null;
        target = latest;
        second = null;
        Optional<TableDefinition> table = target.find();
        if (table.isPresent()) {
            feed = new TableLoad(target, table.get(), table.get(), run);
            run.header().ifPresent(feed.typer::expect);
            // Partitions already write side by side.
            if (table.get().relatesRowsByKeyAlone() && run.job().partition().isEmpty()) {
                second = new SecondConnection(database, target.dialect(), feed);
            }
        }
    }

    @Override
    public @Nullable BulkLoad<Object, ?> bulkLoad(RowPacker packer) {
        return feed == null ? null : feed.bulkLoad(packer, second);
    }

    @Override
    public void writeAll(Batch<?> batch) throws Exception {
        if (feed == null) {
            TableDefinition table = target.findOrCreate(batch, context);
            feed = new TableLoad(target, table, table, context);
            batch.onRollback(() -> feed = null);
        }
        feed.writeAll(batch);
    }

    @Override
    public void finish() throws SQLException {
        if (feed != null) {
            feed.typer.rule().finish();
        } else if (context != null && context.header().isPresent()) {
            target.createEmpty(context.header().get());
        }
    }
}
