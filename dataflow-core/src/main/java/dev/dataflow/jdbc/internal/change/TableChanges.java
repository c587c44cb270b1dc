package dev.dataflow.jdbc.internal.change;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Counts;
import dev.dataflow.DataflowException;
import dev.dataflow.RowCounts;
import dev.dataflow.RunContext;
import dev.dataflow.SourceObserver;
import dev.dataflow.UsageException;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.jdbc.internal.RowRejections;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.history.ChangeSetEntry;
import dev.dataflow.jdbc.internal.history.ChangeTally;
import dev.dataflow.jdbc.internal.history.RecordedChanges;
import dev.dataflow.jdbc.internal.history.RowEdits;
import dev.dataflow.jdbc.internal.history.TreeOutline;
import dev.dataflow.jdbc.internal.load.TargetTable;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.relation.TreeLoad;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run's change set for a table: gathers its rows, compares them, and goes over the changes to judge, show or make them. */
final class TableChanges extends RecordedChanges {
    private final TargetTable given;
    private final ChangeOptions changes;
    private final boolean keyed;
    private final boolean removes;
    private @Nullable Opened opened;
    private @Nullable Compared compared;

    private record Opened(GatheringTarget target, WorkTables work, TableComparison comparison, RowGatherer gatherer) {}

    /** @param lastApplied as the register gave it before the comparison */
    private record Compared(
            GatheredColumns columns, GatheringTarget.Loads load, TableComparison.Findings findings, long lastApplied) {}

    TableChanges(TargetTable given, ChangeOptions changes, RunContext context) {
        super(given.database(), given.options().table(), context);
        this.given = given;
        this.changes = changes;
        this.keyed = given.options().mode() != TableOptions.Mode.INSERT;
        this.removes = changes.missing() != null && !context.isPartial();
    }

    long id() {
        return id;
    }

    /** Unless the table is yet to be created from the first items. */
    void open() throws Exception {
        refuseWatermark();
        Optional<TableDefinition> table = given.find();
        if (table.isPresent()) {
            open(table.get(), context.resumeFrom().isPresent());
        }
    }

    private void refuseWatermark() {
        if (changes.missing() != null
                && SourceObserver.of(context.job().watermark()).isUsed()) {
            throw new UsageException(
                    "A source with a watermark brings only what has changed, so a sync would take all other rows of '%s' for missing. Read the whole source, or upsert."
                            .formatted(given.options().table()));
        }
    }

    private void open(TableDefinition table, boolean resuming) throws Exception {
        GatheringTarget target = GatheringTarget.of(given, table, changes, context);
        if (changes.replacing() != null) {
            database.change(connection -> Replacement.requireConfined(connection, table));
        }
        ChangeSetEntry.Details details = new ChangeSetEntry.Details();
        details.scope = target.scope().toString();
        details.full = removes || changes.replacing() != null;
        details.keptMillis = changes.history().toMillis();
        details.tables = TreeOutline.of(target.tree(), given.options());
        enter(table, details, resuming);
        if (!isApplied() && !entry().details().scope.equals(details.scope)) {
            throw new DataflowException(
                    "The job has gathered its rows for the table '%s' within %s, and is now within %s. Retry it from the start."
                            .formatted(table, entry().details().scope, details.scope));
        }
        WorkTables work = new WorkTables(database, table, id);
        TableComparison comparison = new TableComparison(table, work, target.options(), target.scope(), target.marks());
        long lastRow = isApplied() ? 0 : resuming ? resume(work) : begin(work, comparison, target.key());
        RejectedKeys rejectedKeys =
                removes ? new RejectedKeys(target.target(), table, target.key(), id, context) : null;
        opened = new Opened(
                target,
                work,
                comparison,
                new RowGatherer(
                        this,
                        work,
                        context,
                        new TreeLoad(target.tables(), database, context),
                        target.tree(),
                        rejectedKeys,
                        lastRow));
    }

    private long begin(WorkTables work, TableComparison comparison, List<TableColumn> key) throws Exception {
        database.change(connection -> work.create(connection, keyed));
        if (removes || changes.counts(Guard.Counted.CHANGED)) {
            inTransaction(connection -> {
                staged(connection, 0);
                entry().details().inScope =
                        removes ? comparison.noteKeys(connection, key) : comparison.countInScope(connection);
                saveDetails(connection);
                connection.commit();
            });
        }
        return 0;
    }

    /** A batch may have reached another database than the job store's without its checkpoint. Gives the last row's number. */
    private long resume(WorkTables work) throws SQLException {
        String rows = work.rows.table.sql();
        Counts counts = context.counts();
        database.change(connection -> staged(
                connection,
                -Statements.update(
                        connection,
                        "DELETE FROM %s WHERE dataflow_item >= ?".formatted(rows),
                        counts.read() + counts.added())));
        return database.look((connection, dialect) ->
                Statements.first(connection, "SELECT max(dataflow_row) FROM " + rows, row -> row.getLong(1)));
    }

    Optional<RowGatherer> gatherer() {
        return Optional.ofNullable(opened).map(Opened::gatherer);
    }

    RowGatherer gathererFor(List<?> items) throws Exception {
        if (opened == null) {
            given.createFor(items, context);
            open(given.find().orElseThrow(), false);
        }
        return requireNonNull(opened).gatherer;
    }

    /** Adds rows to the gathering table, unless an earlier attempt has applied them all. */
    void store(Connection connection, List<TypedRow> rows, RowRejections rejections) throws Exception {
        if (!isApplied() && !rows.isEmpty()) {
            staged(connection, requireNonNull(opened).work.rows.add(connection, rows, rejections));
        }
    }

    @Override
    public void keep(Connection connection, List<RejectedItem> items) throws Exception {
        if (opened != null) {
            opened.gatherer.keep(connection, items);
        }
    }

    @Override
    public boolean isReady() throws Exception {
        if (opened == null && context.header().isPresent()) {
            given.createEmpty(context.header().get());
            open();
        }
        return opened != null;
    }

    @Override
    public Map<String, String> check() throws Exception {
        Opened own = requireNonNull(opened);
        refuseWatermark();
        own.gatherer.finish();
        GatheredColumns columns = GatheredColumns.settled(context, id, own.target.table(), own.target.key());
        GatheringTarget.Loads load = own.target.applying(columns, changes, context);
        if (!columns.key().isEmpty()) {
            database.change(connection ->
                    own.target.table().dialect().readyForJoins(connection, own.work.rows.table, columns.key()));
        }
        if (context.isDryRun() && changes.counts(Guard.Counted.FOUND)) {
            context.notice("Dry run: guards that run a query were not judged, since they look at the changed table.");
        }
        Map<String, String> objections = new LinkedHashMap<>();
        inTransaction(connection -> {
            staged(connection, 0);
            requireUnaltered(connection);
            compare(connection, columns, load);
            connection.commit();
            objections.putAll(
                    go(connection, looking(connection), /* whole= */ false).objections());
        });
        return objections;
    }

    private void requireUnaltered(Connection connection) throws SQLException {
        requireNonNull(entry().details().tables)
                .find(connection, requireNonNull(opened).target.table().dialect(), /* mayLose= */ false);
    }

    private void compare(Connection connection, GatheredColumns columns, GatheringTarget.Loads load)
            throws SQLException {
        long lastApplied = register().lastApplied(connection, id);
        compared = new Compared(
                columns,
                load,
                requireNonNull(opened).comparison.compare(connection, columns, staged(connection), removes),
                lastApplied);
        if (compared.findings.repeated() > 0 && given.options().mode() == TableOptions.Mode.UPSERT) {
            context.notice(
                    "repeated keys " + id,
                    "The source has %d of its keys for the table '%s' more than once. The last row of each counts."
                            .formatted(
                                    compared.findings.repeated(),
                                    given.options().table()));
        }
    }

    @Override
    protected Review pass(Connection connection, ChangeTally tally) throws Exception {
        Compared earlier = requireNonNull(compared);
        if (keyed && register().lastApplied(connection, id) != earlier.lastApplied) {
            compare(connection, earlier.columns, earlier.load);
        }
        Review review = go(connection, tally, /* whole= */ true);
        // Its rows lock a table's definition by now, if anything does.
        if (tally.writing) {
            requireUnaltered(connection);
        }
        return review;
    }

    /** @param whole false to look at no more rows than the guards need */
    private Review go(Connection connection, ChangeTally tally, boolean whole) throws Exception {
        Opened own = requireNonNull(opened);
        Compared known = requireNonNull(compared);
        GatheringTarget target = own.target;
        TableComparison.Findings findings = known.findings;
        Objections objections = new Objections(
                target.table(),
                changes.allGuards(),
                Objects.requireNonNullElse(entry().details().waived, List.of()),
                tally);
        Pass pass = new Pass(
                connection,
                this,
                target.tree(),
                target.options(),
                known.columns,
                new PendingRows(
                        connection, own.work.pending(!known.columns.key().isEmpty()).table, known.columns.usual()),
                target.scope(),
                target.marks(),
                tally,
                new HashMap<>());
        Upserts upserts = new Upserts(pass, known.load, context);
        boolean all = whole || tally.wantsChanges() || changes.counts(Guard.Counted.CHANGED);
        Counts counts = context.counts();
        long removed = findings.missing();
        if (changes.replacing() != null && tally.writing) {
            new Replacement(connection, target.table(), changes.replacing(), tally)
                    .run(upserts, findings.gathered(), counts.rejected());
        } else {
            if (all) {
                upserts.all();
            }
            removed = removed == 0 ? 0 : remove(pass, objections, all, findings);
            upserts.again();
        }
        if (removes && findings.gathered() == 0 && !changes.mayBeEmpty()) {
            objections.add("empty", "The source has no row for the table '%s'.".formatted(target.table()));
        }
        objections.count(
                tally,
                removed,
                entry().details().inScope,
                findings.gathered() - tally.inserted,
                counts.rejected() + tally.refused,
                counts.read() + counts.added());
        if (tally.writing) {
            objections.query(connection);
        }
        long unchanged = findings.gathered() - tally.inserted - tally.updated - tally.refused - tally.dropped;
        return new Review(
                new RowCounts(tally.inserted, tally.updated, unchanged, tally.removed),
                tally.dropped,
                objections.all());
    }

    /** Gives the number of rows that are or would be removed. */
    private long remove(Pass pass, Objections objections, boolean all, TableComparison.Findings findings)
            throws Exception {
        TableDefinition table = pass.table();
        Removals removals = new Removals(pass);
        boolean looked = all || removals.mayBeReferredTo();
        if (looked) {
            removals.all(objections.isWaived(Objections.REFERRED));
        }
        long removed = looked ? pass.tally().removed : findings.missing();
        if (findings.unreadable() > 0) {
            objections.add(
                    "unreadable",
                    "The key of %d of the rejected items could not be read, so the %s that the job would remove from the table '%s' may not be missing."
                            .formatted(findings.unreadable(), Objections.rows(removed), table));
        }
        if (removals.referred > 0) {
            objections.add(
                    Objections.REFERRED,
                    "Rows of %s refer to %s that the job would delete from the table '%s'. If it is approved, a foreign key that cascades deletes or changes them for good, and any other keeps its row."
                            .formatted(removals.referring, Objections.rows(removals.referred), table));
        }
        if (removals.kept > 0) {
            String sentence = "The table '%s' refuses to let go of %s that the source lacks: %s"
                    .formatted(
                            table,
                            Objections.rows(removals.kept),
                            removals.reason.isEmpty() ? RowEdits.KEPT : removals.reason);
            if (objections.isWaived(Objections.REFERRED)) {
                context.notice("kept " + id, sentence);
            }
            objections.add(Objections.REFERRED, sentence);
        }
        return removed;
    }
}
