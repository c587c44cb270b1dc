package dev.dataflow.jdbc.internal.change;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.ChangeSet;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.UsageException;
import dev.dataflow.WriterTraits;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.internal.gather.Gathering;
import dev.dataflow.jdbc.internal.ConfiguredWriter;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.history.StoredChangeSet;
import dev.dataflow.jdbc.internal.load.TargetTable;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers a run's rows beside a table. The engine has them applied, or held, when the source has been read. */
public final class ChangeSetWriter extends ConfiguredWriter implements BulkLoad.Provider<Object> {
    private final ChangeOptions changes;
    private volatile TargetTable latest;
    private @Nullable TableChanges run;

    public ChangeSetWriter(DatabaseAccess database, TableOptions options, ChangeOptions changes) {
        super(database, options, false, changes);
        this.changes = changes;
        this.latest = new TargetTable(database, options);
    }

    @Override
    public WriterTraits<Object> traits() throws Exception {
        TargetTable looked = new TargetTable(database, options);
        latest = looked;
        ChangeSet.Finder finder = StoredChangeSet.finder(database, options.table());
        WriterTraits<Object> traits = looked.describe(super.traits())
                .withTargets(List.of(new WriterTraits.Target(
                        Guarantee.EXACTLY_ONCE,
                        database.dataSource(),
                        changes.missing() == null ? finder : (Gathering.OfSync) finder::of)));
        // Neither has changes to show that its items would not.
        return changes.replacing() != null || looked.find().isEmpty()
                ? traits
                : traits.withDryRun(new ChangeSetWriter(database, options, changes));
    }

    @Override
    public void prepare(RunContext context) throws Exception {
        requireNoParent();
        if (changes.replacing() != null && context.isPartial()) {
            throw new DataflowException(
                    "A replay, a partition or a limited run cannot replace the table '%s'. Run the whole source."
                            .formatted(options.table()));
        }
        if (context.job().partition().isPresent()) {
            throw new UsageException(
                    "The changes to the table '%s' are applied all together, so the job cannot run in partitions. Run it whole."
                            .formatted(options.table()));
        }
        Gathering gathering = Gathering.of(context);
        if (changes.replacing() == null) {
            gathering.requireNoEarlyWriter(options.table().toString());
        }
        run = new TableChanges(latest, changes, context);
        gathering.join(run, this);
        run.open();
    }

    @Override
    public @Nullable BulkLoad<Object, ?> bulkLoad(RowPacker packer) {
        return run().gatherer().orElse(null);
    }

    @Override
    public void writeAll(Batch<?> batch) throws Exception {
        run().gathererFor(batch.items()).writeAll(batch);
    }

    private TableChanges run() {
        return requireNonNull(run, "Rows can be gathered only by a dataflow's run.");
    }
}
