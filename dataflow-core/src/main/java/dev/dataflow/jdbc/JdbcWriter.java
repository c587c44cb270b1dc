package dev.dataflow.jdbc;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.UsageException;
import dev.dataflow.Writer;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.load.DryRunTableWriter;
import dev.dataflow.jdbc.internal.load.SecondConnection;
import dev.dataflow.jdbc.internal.load.TableLoad;
import dev.dataflow.jdbc.internal.load.TargetTable;
import dev.dataflow.jdbc.internal.load.TypedBatch;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.mapping.UnmatchedColumnRule;
import dev.dataflow.jdbc.internal.mapping.UpsertKeys;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Inserts or upserts items into a table. {@link Jdbc} makes one; each option gives a new writer. */
public final class JdbcWriter implements BatchWriter<Object> {
    private final DatabaseAccess database;
    private final TableOptions options;
    private final TargetTable target;
    private final boolean uniqueKeys;
    private @Nullable RunContext context;
    private @Nullable TableLoad feed;
    private @Nullable UnmatchedColumnRule rule;
    private @Nullable SecondConnection second;

    JdbcWriter(DatabaseAccess database, TableOptions options) {
        this(database, options, false);
    }

    private JdbcWriter(DatabaseAccess database, TableOptions options, boolean uniqueKeys) {
        this.uniqueKeys = uniqueKeys;
        this.database = database;
        this.options = options;
        this.target = new TargetTable(database, options);
    }

    /** Changes only these columns of an existing row; a new row still gets all. With none, changes all. */
    public JdbcWriter updating(String... columns) {
        return new JdbcWriter(database, options.updating(List.of(columns)), uniqueKeys);
    }

    /**
     * Fills each column that is a key of the map from the source's column with that title. Other columns still match by
     * name.
     */
    public JdbcWriter columns(Map<String, String> titles) {
        return new JdbcWriter(database, options.titled(titles), uniqueKeys);
    }

    /** Passes over the source's columns with these titles; {@code "*"} stands for all that the table has no place for. */
    public JdbcWriter ignoring(String... titles) {
        return new JdbcWriter(database, options.ignoring(List.of(titles)), uniqueKeys);
    }

    /** Takes a time without an offset to be in this zone, where its column holds instants. */
    public JdbcWriter inZone(ZoneId zone) {
        return new JdbcWriter(database, options.inZone(zone), uniqueKeys);
    }

    /** Creates the table from the first items if it is missing, with the key as its primary key. */
    public JdbcWriter creatingTable() {
        return new JdbcWriter(database, options.creating(), uniqueKeys);
    }

    /** Puts each item's first value into the table's first visible column, and so on, whatever their names. */
    public JdbcWriter byPosition() {
        return new JdbcWriter(database, options.positional(), uniqueKeys);
    }

    /** Declares that no two items have the same key, so that their order does not matter and the job may be split. */
    public JdbcWriter withUniqueKeys() {
        return new JdbcWriter(database, options, true);
    }

    @Override
    public List<String> columns() throws SQLException {
        return target.columnNames();
    }

    @Override
    public Guarantee guarantee(RunContext run) throws SQLException {
        boolean rollsBack = target.find()
                .filter(table -> table.has(TableDefinition.Trait.NOT_TRANSACTIONAL))
                .isEmpty();
        if (rollsBack && run.commitsWith(database.dataSource())) {
            return Guarantee.EXACTLY_ONCE;
        }
        return options.mode() == TableOptions.Mode.INSERT ? Guarantee.NEVER_RERUN : Guarantee.AT_LEAST_ONCE;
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
        rule = null;
        second = null;
        Optional<TableDefinition> table = target.find();
        if (table.isPresent()) {
            feed = feed(table.get());
            run.header().ifPresent(feed.typer::expect);
            // Partitions already write side by side.
            if (table.get().relatesRowsByKeyAlone() && run.job().partition().isEmpty()) {
                second = new SecondConnection(database, target.dialect(), feed);
            }
        }
    }

    @Override
    public @Nullable Step<Object, Object> conversionAhead() {
        return feed == null ? null : feed.typer::type;
    }

    @Override
    public @Nullable Overlap<Object> overlap() {
        SecondConnection beside = second;
        return beside == null
                ? null
                : (batch, earlier) -> {
                    requireNonNull(rule).judge();
                    return beside.write(batch, earlier);
                };
    }

    @Override
    public void writeAll(Batch<?> batch) throws Exception {
        if (feed == null) {
            feed = feed(create(batch));
        }
        Connection connection = database.connect(batch);
        TypedBatch typed = feed.type(batch);
        requireNonNull(rule).judge();
        if (second != null) {
            second.noteInTurn(batch, typed, connection);
        }
        feed.write(batch, typed, connection);
    }

    /** Of partitions that all found the table missing, one creates it, and the others take that. */
    private TableDefinition create(Batch<?> first) throws SQLException {
        Connection connection = database.connect(first);
        Savepoint before = connection.setSavepoint();
        try {
            return target.findOrCreate(first, context);
        } catch (DataflowException e) {
            connection.rollback(before);
            return createdByAnother(connection, e);
        }
    }

    private TableDefinition createdByAnother(Connection connection, DataflowException failure) throws SQLException {
        if (!(failure.getCause() instanceof SQLException)) {
            throw failure;
        }
        return target.dialect().catalog().find(connection, options.table()).orElseThrow(() -> failure);
    }

    private TableLoad feed(TableDefinition table) throws SQLException {
        TableLoad made = new TableLoad(target.dialect(), table, table, options, context);
        rule = made.typer.rule();
        rule.judgeByBatch();
        return made;
    }

    @Override
    public void finish() throws SQLException {
        if (rule != null) {
            rule.finish();
        }
        if (feed == null && context != null && context.header().isPresent()) {
            try {
                target.createEmpty(context.header().get());
            } catch (DataflowException e) {
                database.look((connection, dialect) -> createdByAnother(connection, e));
            }
        }
    }

    @Override
    public @Nullable Step<Object, List<String>> upsertKeys() {
        return options.mode() == TableOptions.Mode.UPSERT
                ? target.known().map(table -> new UpsertKeys(table, options)).orElse(null)
                : null;
    }

    @Override
    public Writer<Object> forDryRun() {
        return new DryRunTableWriter(target);
    }

    @Override
    public int batchSize() {
        // Three batches are then in memory, instead of two.
        return second == null ? BatchWriter.super.batchSize() : BatchWriter.super.batchSize() * 2 / 3;
    }

    @Override
    public boolean writesInBackground() {
        return true;
    }

    @Override
    public String name() {
        return "table " + options.table();
    }
}
