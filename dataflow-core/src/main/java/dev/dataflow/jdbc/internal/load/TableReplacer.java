package dev.dataflow.jdbc.internal.load;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.WriterTraits;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.jdbc.ReplacingWriter;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers a run's rows beside a table, and at its end puts them in the place of the table's own. */
public final class TableReplacer implements ReplacingWriter, BulkLoad.Provider<Object> {
    private final DatabaseAccess database;
    private final TableOptions options;
    private final ReplaceGuards guards;
    private volatile TargetTable target;
    private @Nullable TableSwap swap;

    public TableReplacer(DatabaseAccess database, TableOptions options, ReplaceGuards guards) {
        this.database = database;
        this.options = options;
        this.guards = guards;
        this.target = new TargetTable(database, options);
    }

    @Override
    public ReplacingWriter allowingEmpty() {
        return with(new ReplaceGuards(guards.leastShare(), true, guards.mayHaveRejections()));
    }

    @Override
    public ReplacingWriter allowingShrinkTo(double share) {
        return with(new ReplaceGuards(share, guards.mayBeEmpty(), guards.mayHaveRejections()));
    }

    @Override
    public ReplacingWriter allowingRejections() {
        return with(new ReplaceGuards(guards.leastShare(), guards.mayBeEmpty(), true));
    }

    @Override
    public ReplacingWriter byPosition() {
        return new TableReplacer(database, options.positional(), guards);
    }

    @Override
    public ReplacingWriter columns(Map<String, String> titles) {
        return new TableReplacer(database, options.titled(titles), guards);
    }

    @Override
    public ReplacingWriter ignoring(String... titles) {
        return new TableReplacer(database, options.ignoring(List.of(titles)), guards);
    }

    @Override
    public ReplacingWriter inZone(ZoneId zone) {
        return new TableReplacer(database, options.inZone(zone), guards);
    }

    private ReplacingWriter with(ReplaceGuards other) {
        return new TableReplacer(database, options, other);
    }

    @Override
    public WriterTraits<Object> traits() throws Exception {
        target = new TargetTable(database, options);
        return target.describe(ReplacingWriter.super.traits()).withGuarantee(Guarantee.ALL_OR_NOTHING);
    }

    @Override
    public void prepare(RunContext context) throws SQLException {
        TableDefinition table = target.find().orElseThrow();
        if (context.isPartial()) {
            throw new DataflowException(
                    "A replay, a partition or a limited run cannot replace the table '%s'. Run the whole source."
                            .formatted(table));
        }
        ReplacementTable stage = ReplacementTable.beside(table);
        TableLoad feed = new TableLoad(target, table, stage.table(), context);

        context.header().ifPresent(feed.typer::expect);
        database.change(stage::create);
        swap = new TableSwap(stage, feed, guards, context);
    }

    @Override
    public BulkLoad<Object, ?> bulkLoad(RowPacker packer) {
        return swap().feed().bulkLoad(packer, /* overlapping= */ false);
    }

    @Override
    public void writeAll(Batch<?> batch) throws Exception {
        swap().feed().writeAll(batch);
    }

    @Override
    public void finish() throws SQLException {
        TableSwap prepared = swap();
        try (ConnectionReset drop = this::abort) {
            prepared.feed().typer.rule().finish();
            database.change(prepared::run);
        }
    }

    @Override
    public void abort() throws SQLException {
        database.change(swap().stage()::drop);
    }

    private TableSwap swap() {
        return requireNonNull(swap, "A table can be replaced only by a dataflow's run.");
    }
}
