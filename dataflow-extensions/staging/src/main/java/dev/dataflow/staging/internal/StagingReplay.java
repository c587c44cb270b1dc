package dev.dataflow.staging.internal;

import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.ToRow;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Replays an item that staging's first table rejected, by running the SQL with that item alone in the table. That gives the
 * row which the result lacked only if the SQL takes the table's rows one by one.
 */
final class StagingReplay implements Closeable {
    private static final String MEND = " Correct the source, and run the job again.";

    private final List<StagingAction> actions;
    private final StagingAction.Stage first;
    private final SqlScript query;
    private final RunContext context;
    private final StagingWorkspace workspace;
    private final Set<String> aggregates;
    private boolean othersStaged;

    StagingReplay(List<StagingAction> actions, SqlScript query, RunContext context) throws SQLException {
        this.actions = actions;
        this.first = (StagingAction.Stage) actions.get(0);
        this.query = query;
        this.context = context;
        this.workspace = new StagingWorkspace(context, /* undoable= */ true);
        this.aggregates = workspace.database.aggregates();
    }

    Row resultOf(RejectionPoint point, Row item) throws Exception {
        if (item.size() == 0) {
            throw new RejectedItemException("Its reader kept nothing of this item." + MEND);
        }
        List<StagingAction> remaining = remainingFrom(point);
        Row row = point.change() == RejectionPoint.AS_INPUT
                ? new ToRow().apply(first.reader().traits().restore(item, context))
                : item;
        stageOthers();
        return workspace.undoing(() -> {
            workspace.stageAlone(point, row);
            for (StagingAction action : remaining) {
                workspace.run(action);
                takeRejections();
            }
            return onlyRow();
        });
    }

    /** What the item has yet to go through, and all that is done to the other tables. */
    private List<StagingAction> remainingFrom(RejectionPoint point) {
        if (!isFirst(point.table())) {
            throw new RejectedItemException(
                    "Only items of the first table, '%s', can be replayed.%s".formatted(first.table(), MEND));
        }
        List<StagingAction> remaining = new ArrayList<>();
        boolean entered = point.change() <= RejectionPoint.AS_READ;
        boolean alone = isRowByRow(query)
                && query.statements().get(query.statements().size() - 1).names(first.table());
        for (StagingAction action : actions) {
            alone &= action.equals(first) || !action.hasEffects();
            boolean touches = false;
            if (action instanceof StagingAction.Change change) {
                touches = isFirst(change.table());
                entered |= touches && change.number() == point.change();
                alone &= !change.step().keepsState();
            } else if (action instanceof StagingAction.Sql sql) {
                touches = sql.script().names(first.table());
                // A script that the item has been through is passed over, so it must do nothing else.
                alone &= isRowByRow(sql.script())
                        && (entered
                                || !touches
                                || sql.script().statements().stream().allMatch(each -> each.names(first.table())));
            }
            if (!(action instanceof StagingAction.Stage) && (entered || !touches)) {
                remaining.add(action);
            }
        }
        if (!alone || !entered) {
            throw new RejectedItemException(
                    "What staging makes of this item may depend on other rows of '%s', so it cannot be replayed alone.%s"
                            .formatted(first.table(), MEND));
        }
        return remaining;
    }

    private boolean isFirst(String table) {
        return table.equalsIgnoreCase(first.table());
    }

    private boolean isRowByRow(SqlScript script) {
        return script.statements().stream()
                .allMatch(each -> !each.names(first.table()) || each.isRowByRow(first.table(), aggregates));
    }

    private void stageOthers() throws Exception {
        if (!othersStaged) {
            othersStaged = true;
            for (StagingAction action : actions.subList(1, actions.size())) {
                if (action instanceof StagingAction.Stage) {
                    workspace.run(action);
                }
            }
            takeRejections();
        }
    }

    /** Those of the other tables have been reported by the first run. */
    private void takeRejections() throws SQLException {
        for (var entry = workspace.rejected.take(); entry != null; entry = workspace.rejected.take()) {
            if (isFirst(entry.table())) {
                throw new RejectedItemException(entry.reason());
            }
        }
    }

    private Row onlyRow() throws InterruptedException {
        try (ResultRows rows = workspace.query(query)) {
            Row row = rows.next();
            if (row == null) {
                throw new RejectedItemException("The SQL leaves this item out, so there is nothing to write.");
            }
            if (rows.next() != null) {
                throw new RejectedItemException(
                        "The SQL makes several rows of this item, and a replay takes one." + MEND);
            }
            return row;
        } catch (SQLException e) {
            throw workspace.database.failure(query, e);
        }
    }

    @Override
    public void close() throws IOException {
        workspace.close();
    }
}
