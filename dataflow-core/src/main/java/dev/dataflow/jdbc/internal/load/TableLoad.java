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
import dev.dataflow.jdbc.internal.RowRejections;
import dev.dataflow.jdbc.internal.SpareConnection;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.AlteredTable;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import dev.dataflow.jdbc.internal.mapping.RowTyper;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.relation.LateValues;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the batches of one run into a table. */
public final class TableLoad {
    /** How many rows are looked at at once, at least, when each may have to wait for the one before. */
    private static final int LEAST_WINDOW = 16;

    /** May be used on the job's thread while a batch is being written, if then every item is given to it first. */
    public final RowTyper typer;

    public final LateValues late;

    private final DatabaseAccess database;
    private final JdbcDialect dialect;
    private final TableCatalog catalog;
    private final TableOptions options;
    private final @Nullable RunContext context;

    /** Whether it is a table of our own, which nobody alters. */
    private final boolean staged;

    private final RefusalSearch search;
    private final @Nullable KeyCollisions collisions;

    private volatile TableDefinition destination;
    private volatile SequenceMover sequences;
    private volatile @Nullable AlteredTable altered;

    public TableLoad(TargetTable target, TableDefinition table, @Nullable RunContext context) {
        this(target, table, context, new LateValues(target, table, context));
    }

    /** @param late may be another load's, so that one notice names the codes of both */
    public TableLoad(TargetTable target, TableDefinition table, @Nullable RunContext context, LateValues late) {
        this.options = target.options();
        this.typer = new RowTyper(table, options, context);
        this.late = late;
        this.database = target.database();
        this.dialect = table.dialect();
        this.catalog = dialect.catalog();

        this.context = context;
        this.staged = table.shape().isEmpty();
        this.search = new RefusalSearch(dialect);
        this.collisions = context == null ? null : new KeyCollisions(context);
        this.destination = table;
        this.sequences = new SequenceMover(table, context);
    }

    /** Types and writes a batch. */
    void writeAll(Batch<?> batch) throws Exception {
        TypedBatch typed = typed(batch.size(), index -> typer.type(batch.items().get(index)), batch::reject);
        Connection connection = database.connect(batch);
        write(batch, current(connection, typed, batch::reject), connection);
    }

    /** @param overlapping whether two batches may be written at once */
    BulkLoad<Object, TypedRow> bulkLoad(RowPacker packer, boolean overlapping) {
        typer.packSourcesWith(packer);
        SpareConnection spare = new SpareConnection(database, dialect);
        SecondConnection second = overlapping ? new SecondConnection(database, spare, this, destination) : null;
        return new BulkLoad<>() {
            @Override
            public TypedRow convert(Object item) {
                return typer.type(item);
            }

            @Override
            public void write(Batch<TypedRow> batch) throws Exception {
                TypedBatch typed = new TypedBatch(batch.size(), batch.items()::get);
                Connection connection = database.connect(batch);
                if (second != null || late.looksUpAhead()) {
                    spare.noteUsed(connection);
                }
                TypedBatch now = current(connection, typed, batch::reject);
                if (second != null) {
                    second.prepareInTurn(batch, now, connection);
                }
                TableLoad.this.write(batch, now, connection);
            }

            @Override
            public void readAhead(List<TypedRow> rows) {
                if (late.looksUpAhead() && altered == null) {
                    spare.readAhead(connection -> late.lookUpAhead(connection, rows));
                }
            }

            @Override
            public boolean isFinished() {
                return typer.rule().isFinished();
            }

            @Override
            public @Nullable Overlap<TypedRow> overlap() {
                return second;
            }
        };
    }

    private static TypedBatch typed(int size, IntFunction<@Nullable TypedRow> rowAt, RowRejections rejections) {
        return new TypedBatch(size, index -> {
            try {
                return rowAt.apply(index);
            } catch (RejectedItemException e) {
                rejections.reject(index, requireNonNull(e.getMessage()), Batch.Cause.INVALID);
                return null;
            }
        });
    }

    /** Writes rows that are known to be for the table as it is now. */
    void write(Batch<?> batch, TypedBatch typed, Connection connection) throws Exception {
        typed.screened = true;
        RowFate.report(load(connection, typed, batch::reject), batch);
    }

    /** Writes rows that belong to no batch of the run. */
    public void write(Connection connection, @Nullable TypedRow[] rows, RowRejections rejections) throws Exception {
        load(connection, current(connection, new TypedBatch(rows), rejections), rejections);
    }

    /** The rows for the table as it is now, which may not be as it was when they were typed. */
    public TypedBatch current(Connection connection, TypedBatch typed, RowRejections rejections) throws SQLException {
        typer.rule().judge();
        if (!lockUnchanged(connection, typed)) {
            follow(catalog.read(connection, destination.name()));
        }
        AlteredTable latest = altered;
        return latest == null
                ? typed
                : typed(
                        typed.rows.length,
                        index -> {
                            TypedRow row = typed.rows[index];
                            return row == null ? null : latest.retype(row);
                        },
                        rejections);
    }

    /** As {@link #current}, for rows that are written beside another batch: says whether the table is as the run first found it. Otherwise it might tell their order. */
    public boolean lockUnaltered(Connection connection, TypedBatch typed) throws SQLException {
        typer.rule().judge();
        return altered == null && lockUnchanged(connection, typed) && altered == null;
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

    private RowFate[] load(Connection connection, TypedBatch typed, RowRejections rejections) throws Exception {
        if (!typed.hasLateValues()) {
            return store(connection, typed, rejections);
        }
        late.lookUp(connection, typed.rows, rejections);
        return completeAndStore(connection, typed, rejections);
    }

    /** Writes rows without a parent whose {@link LateValues#lookUp first lookups} are done, and leaves them complete. */
    public RowFate[] completeAndStore(Connection connection, TypedBatch typed, RowRejections rejections)
            throws Exception {
        @Nullable TypedRow[] rows = typed.rows;
        RowFate[] fates = new RowFate[rows.length];
        int window = late.refersToOwnRows() ? LEAST_WINDOW : rows.length;
        for (int from = 0; from < rows.length; ) {
            int start = from;
            RowRejections shifted = (index, reason, cause) -> rejections.reject(start + index, reason, cause);
            @Nullable TypedRow[] some = Arrays.copyOfRange(rows, from, Math.min(rows.length, from + window));
            int ready = late.complete(connection, some, null, shifted);
            // Also those that wait, since some of them may have been rejected.
            System.arraycopy(some, 0, rows, from, some.length);
            System.arraycopy(store(connection, typed.with(Arrays.copyOf(some, ready)), shifted), 0, fates, from, ready);
            from += ready;
            window = Math.max(LEAST_WINDOW, 2 * ready);
        }
        return fates;
    }

    /** Writes rows that have all their values. */
    public RowFate[] store(Connection connection, TypedBatch typed, RowRejections rejections) throws Exception {
        RowFate[] fates = new RowFate[typed.rows.length];
        Arrays.fill(fates, RowFate.REJECTED);
        for (TypedRows rows :
                typed.groups((index, failure) -> RejectionReasons.reject(rejections, index, failure, dialect))) {
            load(connection, rows);
            rows.tell(fates);
        }

        boolean dropped = false;
        for (RowFate fate : fates) {

            dropped |= fate == RowFate.DROPPED;
        }

        if (dropped && context != null) {
            context.notice(
                    "A trigger, a rule or a conflict clause of the table '%s' dropped rows. They count as filtered."
                            .formatted(options.table()));
        }
        // Where nothing else locks the table's definition, the rows now do.
        if (!staged && !catalog.locksShape() && !lockUnchanged(connection, typed)) {
            throw new DataflowException(
                    "The table '%s' was altered while a batch was being written, so that was undone. Retry the job."
                            .formatted(destination));
        }
        return fates;
    }

    /** Sets the touched columns of rows that are unchanged themselves, as a parent whose children have changed. */
    public void touch(Connection connection, List<TypedRow> rows) throws SQLException {
        for (Map.Entry<RowLayout, List<TypedRow>> group :
                rows.stream().collect(Collectors.groupingBy(row -> row.layout)).entrySet()) {
            LoadPlan load = group.getKey().load();
            if (!load.touched().isEmpty()) {
                String sql = new LoadPlan(load.table(), load.columns(), load.key(), load.touched(), List.of())
                                .update(load::placeholder)
                        + " WHERE " + load.sameKey(load::placeholder);
                List<TableColumn> parameters = Stream.concat(load.touched().stream(), load.sameKeyParameters().stream())
                        .toList();
                try (ConnectionReset session =
                                dialect.enter(connection, destination, load.columns(), /* writing= */ false);
                        RowStatement update = new RowStatement(connection, sql, load, parameters)) {
                    update.executeAll(group.getValue().stream()
                            .<@Nullable Object[]>map(TypedRow::values)
                            .toList());
                }
            }
        }
    }

    private void load(Connection connection, TypedRows rows) throws Exception {
        RowLayout layout = rows.layout();
        try (ConnectionReset session =
                dialect.enter(connection, destination, layout.load().columns(), /* writing= */ true)) {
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
