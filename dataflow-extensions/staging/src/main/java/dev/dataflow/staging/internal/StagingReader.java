package dev.dataflow.staging.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Origin;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.FromRow;
import dev.dataflow.value.JobSpellings;
import dev.dataflow.value.Names;
import dev.dataflow.value.ToRow;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads the result of SQL staging. It fills and changes the tables when it is opened, and gives first the items that were rejected on the way. */
public final class StagingReader<T> implements Reader<T> {

    private final List<StagingAction> actions;
    private final SqlScript query;
    private final Class<T> type;

    private @Nullable StagingWorkspace workspace;
    private @Nullable StagingReplay replay;
    private @Nullable ResultRows rows;
    private @Nullable RunContext run;
    private Names written = Names.of(List.of());
    private final Set<String> noticed = new HashSet<>();

    private @Nullable FromRow<T> mapper;
    private @Nullable Row input;
    private long line;

    private boolean ended;

    public StagingReader(List<StagingAction> actions, SqlScript query, Class<T> type) {
        this.actions = actions;
        this.query = query;
        this.type = type;
    }

    @Override
    public void open(RunContext context) throws Exception {
        workspace = new StagingWorkspace(context, /* undoable= */ false);
        try {
            for (StagingAction action : actions) {
                if (context.isDryRun() && action instanceof StagingAction.Change change && change.hasEffects()) {
                    stopBefore(change.name(), workspace.rejected, context);
                    return;
                }
                workspace.run(action);
                // A staged reader that has stopped in the same way leaves no table for the SQL.
                if (context.isDryRun()
                        && action instanceof StagingAction.Stage stage
                        && stage.hasEffects()
                        && workspace.lacks(stage.table())) {
                    stopBefore(stage.table(), workspace.rejected, context);
                    return;
                }
            }
            rows = workspace.query(query);
        } catch (DataflowException e) {
            // Sources with no rows and no columns, such as an empty drop folder, leave nothing to run SQL on.
            if (!workspace.isVoid() || !String.valueOf(e.getMessage()).contains("no such table")) {
                throw e;
            }
            return;
        }
        mapper = FromRow.byTitleOrName(type, context);
        mapper.prepare(rows.header);
        written = Names.of(context.targetColumns());
        run = context;
    }

    /** The rejections go into the notice: with no row beside them, they would fail the run as "every item". */
    private static void stopBefore(String part, RejectionSpool rejected, RunContext context) throws SQLException {
        long count = rejected.size();
        RejectionSpool.Entry first = rejected.take();
        context.notice(
                "Dry run: staging stopped before '%s', which has effects. Nothing from there on was checked, and it gave no rows."
                                .formatted(part)
                        + (first == null
                                ? ""
                                : " Rejected until then: %d. The first, in '%s': %s"
                                        .formatted(count, first.table(), first.reason())));
        rejected.clear();
    }

    @Override
    public @Nullable T read() throws Exception {
        StagingWorkspace staged = Objects.requireNonNull(workspace);
        RejectionSpool.Entry entry = staged.rejected.take();
        if (entry != null) {

            line = entry.line();
            input = entry.item();
            throw new RejectedItemException("Staged table '%s': %s".formatted(entry.table(), entry.reason()))
                    .afterGoodItems(entry.afterGood());
        }
        Row row = nextRow(staged);

        line = 0;
        input = row;
        if (row == null) {
            return null;
        }
        if (row.hasGaps()) {
            checkGaps(row);
        }
        return Objects.requireNonNull(mapper).apply(row);
    }

    /** A gap would keep what a target has stored and a null would erase it, so neither may be guessed. */
    private void checkGaps(Row row) {
        for (String column : Objects.requireNonNull(rows).unclear) {
            boolean gap = !row.has(row.header().indexOf(column));
            if (gap && written.indexOf(column) >= 0) {
                throw new RejectedItemException(
                        ("Column '%1$s' is NULL, and SQL cannot tell whether the source had null there or lacked the"
                                        + " key, since it does both. Select coalesce(%1$s, NULL) AS %1$s to write null for both.")
                                .formatted(column));
            }
            if (gap && type == Row.class && noticed.add(column)) {
                String text =
                        "Staged column '%1$s' has both nulls and missing keys, which SQL cannot tell apart, so all"
                                + " were handed on as missing. Select coalesce(%1$s, NULL) AS %1$s to have nulls.";
                Objects.requireNonNull(run).notice(text.formatted(column));
            }
        }
    }

    private @Nullable Row nextRow(StagingWorkspace staged) throws InterruptedException {
        try {
            Row row = rows == null || ended ? null : rows.next();
            ended = row == null;
            return row;
        } catch (SQLException e) {
            throw staged.database.failure(query, e);
        }
    }

    @Override
    public Origin origin() {
        return new Origin(line, input, 0);
    }

    private T restore(Row stored, RunContext context) throws Exception {
        RejectionPoint point = RejectionPoint.of(stored);
        Row row;
        if (point == null) {
            row = JobSpellings.restored(stored);
        } else {
            if (replay == null) {
                replay = new StagingReplay(actions, query, context);
            }
            row = replay.resultOf(point, stored.without(RejectionPoint.COLUMN));
        }
        if (mapper == null) {
            mapper = FromRow.byTitleOrName(type, context);
        }
        try {
            return mapper.apply(row);
        } catch (DataflowException e) {
            // A rejection stores no gap, so one that was rejected for it lacks the column.
            throw new RejectedItemException(String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public void finish() throws Exception {
        Objects.requireNonNull(workspace).finish();
    }

    @Override
    public ReaderTraits<T> traits() {
        Header selected = rows == null ? null : rows.header;
        return Reader.super
                .traits()
                .withName("staging")
                .withHeader(type == Row.class ? selected : ToRow.headerOf(type))
                .withEffects(actions.stream().anyMatch(StagingAction::hasEffects))
                .withRestorer(this::restore);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(workspace, replay);
    }
}
