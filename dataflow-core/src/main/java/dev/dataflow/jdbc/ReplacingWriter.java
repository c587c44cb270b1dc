package dev.dataflow.jdbc;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.load.DryRunTableWriter;
import dev.dataflow.jdbc.internal.load.ReplaceGuards;
import dev.dataflow.jdbc.internal.load.ReplacementTable;
import dev.dataflow.jdbc.internal.load.TableLoad;
import dev.dataflow.jdbc.internal.load.TableSwap;
import dev.dataflow.jdbc.internal.load.TargetTable;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a table's content. The items are gathered in a staging table beside it; when the run has succeeded, one
 * transaction deletes the old rows and inserts the new. The table itself, with its indexes and grants, stays.
 *
 * <p>It refuses a partial run, and unless allowed a feed that is empty, has rejections, or is less than half the
 * table's size. {@link Jdbc#replace} makes one; each option gives a new writer.
 */
public final class ReplacingWriter implements BatchWriter<Object> {
    private final DatabaseAccess database;
    private final TableOptions options;
    private final ReplaceGuards guards;
    private final TargetTable target;
    private @Nullable Staged staged;

    private record Staged(ReplacementTable stage, TableLoad feed, RunContext context) {}

    ReplacingWriter(DatabaseAccess database, TableOptions options, ReplaceGuards guards) {
        this.database = database;
        this.options = options;
        this.guards = guards;
        this.target = new TargetTable(database, options);
    }

    /** Lets a run without items empty the table. */
    public ReplacingWriter allowingEmpty() {
        return with(new ReplaceGuards(guards.leastShare(), true, guards.mayHaveRejections()));
    }

    /** Lets the table shrink to this share of its rows, from 0 to 1, in place of a half. */
    public ReplacingWriter allowingShrinkTo(double share) {
        return with(new ReplaceGuards(share, guards.mayBeEmpty(), guards.mayHaveRejections()));
    }

    /** Replaces the content even if items were rejected, whose rows are then missing. */
    public ReplacingWriter allowingRejections() {
        return with(new ReplaceGuards(guards.leastShare(), guards.mayBeEmpty(), true));
    }

    /** As {@link JdbcWriter#byPosition}. */
    public ReplacingWriter byPosition() {
        return new ReplacingWriter(database, options.positional(), guards);
    }

    /** As {@link JdbcWriter#columns(Map)}. */
    public ReplacingWriter columns(Map<String, String> titles) {
        return new ReplacingWriter(database, options.titled(titles), guards);
    }

    /** As {@link JdbcWriter#ignoring}. */
    public ReplacingWriter ignoring(String... titles) {
        return new ReplacingWriter(database, options.ignoring(List.of(titles)), guards);
    }

    /** As {@link JdbcWriter#inZone}. */
    public ReplacingWriter inZone(ZoneId zone) {
        return new ReplacingWriter(database, options.inZone(zone), guards);
    }

    @Override
    public Writer<Object> forDryRun() {
        return new DryRunTableWriter(target);
    }

    private ReplacingWriter with(ReplaceGuards other) {
        return new ReplacingWriter(database, options, other);
    }

    @Override
    public List<String> columns() throws SQLException {
        return target.columnNames();
    }

    @Override
    public Guarantee guarantee(RunContext context) {
        return Guarantee.ALL_OR_NOTHING;
    }

    @Override
    public void prepare(RunContext context) throws SQLException {
        TableDefinition table = target.find().orElseThrow();
        if (context.isPartial()) {
            throw new DataflowException(
                    "A replay, a partition or a limited run cannot replace the table '%s'. Run the whole source."
                            .formatted(table));
        }
        ReplacementTable stage = ReplacementTable.beside(table, target.dialect());
        TableLoad feed = new TableLoad(target.dialect(), table, stage.table(), options, context);
        feed.typer.rule().judgeByBatch();
        context.header().ifPresent(feed.typer::expect);
        database.change(stage::create);
        staged = new Staged(stage, feed, context);
    }

    @Override
    public Step<Object, Object> conversionAhead() {
        return staged().feed().typer::type;
    }

    @Override
    public void writeAll(Batch<?> batch) throws Exception {
        TableLoad feed = staged().feed();
        feed.write(batch, feed.type(batch), database.connect(batch));
    }

    @Override
    public void finish() throws SQLException {
        Staged run = staged();
        try (ConnectionReset drop = this::abort) {
            run.feed().typer.rule().finish();
            database.change(
                    connection -> new TableSwap(run.stage(), run.feed(), guards, run.context()).run(connection));
        }
    }

    @Override
    public void abort() throws SQLException {
        database.change(staged().stage()::drop);
    }

    private Staged staged() {
        return requireNonNull(staged, "A table can be replaced only by a dataflow's run.");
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
