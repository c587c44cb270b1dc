package dev.dataflow.jdbc.internal.load;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.AlteredTable;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import dev.dataflow.jdbc.internal.mapping.RowTyper;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Writes the batches of one run into a table. */
final class TableLoad {
    /** May be used on the job's thread while a batch is being written, if then every item is given to it first. */
    final RowTyper typer;

    private final DatabaseAccess database;
    private final JdbcDialect dialect;
    private final TableCatalog catalog;
    private final TableOptions options;
    private final @Nullable RunContext context;
    private final boolean staged;
    private final RefusalSearch search;
    private final @Nullable KeyCollisions collisions;
    private final AtomicLong written = new AtomicLong();
    private volatile TableDefinition destination;
    private volatile SequenceMover sequences;
    private volatile @Nullable AlteredTable altered;

    /** The rows are meant for {@code table}, and go to {@code destination}: that table, or a copy that stands in. */
    TableLoad(TargetTable target, TableDefinition table, TableDefinition destination, @Nullable RunContext context) {
        this.options = target.options();
        this.typer = new RowTyper(table, destination, options, context);
        this.database = target.database();
        this.dialect = table.dialect();
        this.catalog = dialect.catalog();

        this.context = context;
        this.staged = !destination.sql().equals(table.sql());
        this.search = new RefusalSearch(dialect);
        this.collisions = context == null ? null : new KeyCollisions(context);
        this.destination = destination;
        this.sequences = new SequenceMover(table, context);
    }

    /** How many rows {@link #write} has written, whether or not they were then committed. */
    long written() {
        return written.get();
    }

    /** Types and writes a batch. */
    void writeAll(Batch<?> batch) throws Exception {
        write(batch, typed(batch, index -> typer.type(batch.items().get(index))), database.connect(batch));
    }

    /** @param second null if batches must be written one at a time */
    BulkLoad<Object, TypedRow> bulkLoad(RowPacker packer, @Nullable SecondConnection second) {
        typer.packSourcesWith(packer);
        return new BulkLoad<>() {
            @Override
            public TypedRow convert(Object item) {
                return typer.type(item);
            }

            @Override
            public void write(Batch<TypedRow> batch) throws Exception {
                TypedBatch typed = new TypedBatch(batch.size(), batch.items()::get);
                Connection connection = database.connect(batch);
                if (second != null) {
                    second.noteInTurn(batch, typed, connection);
                }
                TableLoad.this.write(batch, typed, connection);
            }

            @Override
            public @Nullable Overlap<TypedRow> overlap() {
                return second;
            }
        };
    }

    private static TypedBatch typed(Batch<?> batch, IntFunction<@Nullable TypedRow> rowAt) {
        return new TypedBatch(batch.size(), index -> {
            try {
                return rowAt.apply(index);
            } catch (RejectedItemException e) {
                batch.reject(index, requireNonNull(e.getMessage()));
                return null;
            }
        });
    }

    /** Writes the rows for the table as it is now, which may not be as it was when they were typed. */
    private void write(Batch<?> batch, TypedBatch typed, Connection connection) throws Exception {
        typer.rule().judge();
        if (!lockUnchanged(connection, typed)) {
            follow(catalog.read(connection, destination.name()));
        }
        AlteredTable latest = altered;
        load(batch, latest == null ? typed : retyped(batch, typed, latest), connection);
    }

    /** Writes the rows beside another batch, unless the table has been altered: it might then tell their order. */
    boolean writeIfUnaltered(Batch<?> batch, TypedBatch typed, Connection connection) throws Exception {
        typer.rule().judge();
        boolean unaltered = altered == null && lockUnchanged(connection, typed) && altered == null;
        if (unaltered) {
            load(batch, typed, connection);
        }
        return unaltered;
    }

    private boolean lockUnchanged(Connection connection, TypedBatch typed) throws SQLException {
        Optional<LoadPlan> load = typed.anyLoad();
        return staged
                || load.isEmpty()
                || catalog.lockedShape(connection, load.get()).equals(destination.shape());
    }

    private void follow(TableDefinition now) {
        List<String> changed = now.changed(destination.columns());
        if (!changed.isEmpty() && context != null) {
            context.notice(
                    "The columns %s of the table '%s' were altered during the job. Later rows were written for the table as it then was."
                            .formatted(changed, now));
        }
        // First, since a batch on the second connection reads them in the other order.
        altered = new AlteredTable(now, options, context);
        destination = now;
        sequences = new SequenceMover(now, context);
    }

    private static TypedBatch retyped(Batch<?> batch, TypedBatch typed, AlteredTable latest) {
        return typed(batch, index -> {
            TypedRow row = typed.get(index);
            return row == null ? null : latest.retype(row);
        });
    }

    private void load(Batch<?> batch, TypedBatch typed, Connection connection) throws Exception {
        for (TypedRows rows :
                typed.groups((index, failure) -> RejectionReasons.reject(batch, index, failure, dialect))) {
            load(connection, rows);
            int[] dropped = rows.droppedPlaces();
            Arrays.stream(dropped).forEach(batch::filter);
            written.addAndGet(rows.accepted() - dropped.length);
            if (dropped.length > 0 && context != null) {
                context.notice(
                        "A trigger, a rule or a conflict clause of the table '%s' dropped rows. They count as filtered."
                                .formatted(options.table()));
            }
        }
        // Where nothing else locks the table's definition, the rows now do.
        if (!staged && !catalog.locksShape() && !lockUnchanged(connection, typed)) {
            throw new DataflowException(
                    "The table '%s' was altered while a batch was being written, so that was undone. Retry the job."
                            .formatted(destination));
        }
    }

    private void load(Connection connection, TypedRows rows) throws Exception {
        RowLayout layout = rows.layout();
        try (ConnectionReset session =
                dialect.enter(connection, destination, layout.load().columns())) {
            layout.loader().load(connection, rows, search);
            if (collisions != null) {
                collisions.check(connection, rows);
            }
        }
        if (!staged) {
            sequences.movePast(connection, rows);
        }
    }
}
