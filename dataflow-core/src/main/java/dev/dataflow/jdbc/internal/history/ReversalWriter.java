package dev.dataflow.jdbc.internal.history;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.Guarantee;
import dev.dataflow.RowChange;
import dev.dataflow.RunContext;
import dev.dataflow.UsageException;
import dev.dataflow.WriterTraits;
import dev.dataflow.internal.gather.Gathering;
import java.sql.SQLException;
import java.util.List;

/** Undoes a change set. Its items are only counted: they are in the log already, from which they are reversed newest first. */
final class ReversalWriter implements BatchWriter<RowChange> {
    private final ChangeSetRegister register;
    private final ChangeSetEntry original;

    ReversalWriter(ChangeSetRegister register, ChangeSetEntry original) {
        this.register = register;
        this.original = original;
    }

    @Override
    public WriterTraits<RowChange> traits() throws Exception {
        return BatchWriter.super
                .traits()
                .withName("table " + original.table())
                .withDryRun(this)
                .withTargets(List.of(new WriterTraits.Target(
                        Guarantee.EXACTLY_ONCE,
                        register.database.dataSource(),
                        StoredChangeSet.finder(register.database, register.table.name()))));
    }

    @Override
    public void prepare(RunContext context) throws SQLException {
        if (context.isPartial()) {
            throw new UsageException("A job is undone whole. Run this without a limit, and not as a replay.");
        }
        Reversal reversal = new Reversal(register, original, context);
        Gathering.of(context).join(reversal, this);
        reversal.open();
    }

    @Override
    public void writeAll(Batch<? extends RowChange> batch) {}
}
