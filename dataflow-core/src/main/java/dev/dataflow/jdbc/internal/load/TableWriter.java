package dev.dataflow.jdbc.internal.load;

import dev.dataflow.Batch;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.UsageException;
import dev.dataflow.WriterTraits;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.jdbc.Lookup;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.ChildList;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.mapping.UpsertKeys;
import dev.dataflow.jdbc.internal.relation.TableTree;
import dev.dataflow.jdbc.internal.relation.TreeLoad;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Inserts or upserts the batches of a run into a table, which it may first create. */
public final class TableWriter implements JdbcWriter, BulkLoad.Provider<Object> {
    /** An item with children is several rows. */
    private static final int BATCH_WITH_CHILDREN = 2_000;

    private final DatabaseAccess database;
    private final TableOptions options;

    private final boolean uniqueKeys;
    private volatile TargetTable latest;
    private TargetTable target;
    private @Nullable RunContext context;
    private @Nullable TableLoad feed;

    private @Nullable TreeLoad tree;
    private boolean overlapping;

    public TableWriter(DatabaseAccess database, TableOptions options, boolean uniqueKeys) {
        this.uniqueKeys = uniqueKeys;
        this.database = database;
        this.options = options;
        this.target = new TargetTable(database, options);
        this.latest = target;
    }

    @Override
    public JdbcWriter updating(String... columns) {
        return with(options.updating(List.of(columns)));
    }

    @Override
    public JdbcWriter columns(Map<String, String> titles) {
        return with(options.titled(titles));
    }

    @Override
    public JdbcWriter ignoring(String... titles) {
        return with(options.ignoring(List.of(titles)));
    }

    @Override
    public JdbcWriter lookingUp(Lookup lookup) {
        return with(options.supplied(supply -> supply.lookingUp(lookup)));
    }

    @Override
    public JdbcWriter setting(String column, @Nullable Object value) {
        return with(options.supplied(supply -> supply.setting(column, value)));
    }

    @Override
    public JdbcWriter touching(String... columns) {
        return with(options.supplied(supply -> supply.touching(List.of(columns))));
    }

    @Override
    public <T> JdbcWriter children(Function<T, ? extends @Nullable Iterable<?>> list, String table, String... key) {
        return children(list, Jdbc.upsert(database.dataSource(), table, key));
    }

    @Override
    public JdbcWriter children(String list, String table, String... key) {
        return children(list, Jdbc.upsert(database.dataSource(), table, key));
    }

    @Override
    @SuppressWarnings("unchecked") // It is given the items of the caller's dataflow.
    public <T> JdbcWriter children(Function<T, ? extends @Nullable Iterable<?>> list, JdbcWriter child) {
        return with(options.withChild(new ChildList(null, (Function<Object, ?>) list, optionsOf(child))));
    }

    @Override
    public JdbcWriter children(String list, JdbcWriter child) {
        return with(options.withChild(new ChildList(list, null, optionsOf(child))));
    }

    private TableOptions optionsOf(JdbcWriter child) {
        if (child instanceof TableWriter own && own.database.equals(database)) {
            return own.options;
        }
        throw new UsageException(
                "The children of '%s' are written in its transaction. Make their writer with Jdbc, on the same data source."
                        .formatted(options.table()));
    }

    @Override
    public JdbcWriter childOf(String... columns) {
        return with(options.supplied(supply -> supply.inheriting(List.of(columns))));
    }

    private JdbcWriter with(TableOptions others) {
        return new TableWriter(database, others, uniqueKeys);
    }

    @Override
    public JdbcWriter inZone(ZoneId zone) {
        return with(options.inZone(zone));
    }

    @Override
    public JdbcWriter creatingTable() {
        return with(options.creating());
    }

    @Override
    public JdbcWriter byPosition() {
        return with(options.positional());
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
        WriterTraits<Object> plain = JdbcWriter.super.traits();
        return looked.describe(options.children().isEmpty() ? plain : plain.withBatchSize(BATCH_WITH_CHILDREN))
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
        if (!options.supply().inherited().isEmpty()) {
            throw new UsageException("The writer of '%s' has childOf, but no parent. Give it to children(...)."
                    .formatted(options.table()));
        }
        context = run;
        feed = null;
        tree = null;
        target = latest;
        overlapping = false;
        Optional<TableDefinition> table = target.find();
        if (table.isPresent() && options.writesRelatives()) {
            tree = treeOf(table.get());
        } else if (table.isPresent()) {
            feed = new TableLoad(target, table.get(), table.get(), run);
            run.header().ifPresent(feed.typer::expect);
            // Partitions already write side by side.
            overlapping =
                    table.get().relatesRowsByKeyAlone() && run.job().partition().isEmpty();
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
            feed = new TableLoad(target, table, table, context);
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
