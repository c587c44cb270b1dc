package dev.dataflow.jdbc.internal.history;

import static java.util.Objects.requireNonNull;

import dev.dataflow.RejectedItemException;
import dev.dataflow.RowChange;
import dev.dataflow.RowCounts;
import dev.dataflow.RunContext;
import dev.dataflow.internal.gather.LateRejections;
import dev.dataflow.internal.gather.Receipts;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.relation.RowTree;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The change set of an undo: another's changes, each reversed whole or rejected. */
final class Reversal extends RecordedChanges {
    private final ChangeSetRegister originals;
    private final ChangeSetEntry original;
    private final TreeOutline outline;

    Reversal(ChangeSetRegister register, ChangeSetEntry original, RunContext context) {
        super(register.database, register.table.name(), context);
        this.originals = register;
        this.original = original;
        this.outline = requireNonNull(original.details().tables);
    }

    void open() throws SQLException {
        ChangeSetEntry.Details details = new ChangeSetEntry.Details();
        details.keptMillis = original.details().keptMillis;
        details.tables = outline;
        details.scope = original.details().scope;
        enter(originals.table, details, context.resumeFrom().isPresent());
    }

    @Override
    public Map<String, String> check() {
        return Map.of();
    }

    @Override
    protected Review pass(Connection connection, ChangeTally tally) throws Exception {
        if (tally.writing) {
            // A sync goes through the rows in the other direction, so the two take turns.
            for (ChangeSetEntry open : register().ofTable(connection, "status IN ('GATHERING', 'HELD')")) {
                if (open.details().full && open.details().scope.equals(original.details().scope)) {
                    register().updateOpen(connection, open.id(), "staged = staged", "1 = 1");
                }
            }
        }
        RowTree tree = outline.find(connection, originals.table.dialect(), /* mayLose= */ true);
        Round round = new Round(connection, tree, new Referrers(connection, tree), tally);
        for (long last = original.details().changes; last > 0; ) {
            long first = Math.max(1, last - round.size.rows() + 1);
            round.reverse(first, last, step -> true);
            last = first - 1;
        }
        // A row may have been in the way of one whose turn came first, as a child is of its parent.
        for (int before = Integer.MAX_VALUE; tally.writing && round.blocked.size() < before; ) {
            NavigableSet<Long> again = new TreeSet<>(round.blocked);
            before = again.size();
            round.blocked.clear();
            again.forEach(step -> tally.rejections.remove(itemOf(step)));
            while (!again.isEmpty()) {
                long last = again.last();
                long first = requireNonNull(again.ceiling(last - round.size.rows() + 1));
                round.reverse(first, last, again::contains);
                again.tailSet(first).clear();
            }
        }
        return new Review(new RowCounts(tally.inserted, tally.updated, 0, tally.removed), 0, Map.of());
    }

    /** Tells the changes of several sets apart. */
    private long itemOf(long step) {
        return original.id() + step;
    }

    /** One row's part of the undo. */
    private record Step(long number, RowChange change, ReversedRow reversed) {}

    /** Reverses pages of changes in one transaction. */
    private final class Round {
        final Set<Long> blocked = new HashSet<>();
        final ChunkSize size = new ChunkSize(ChangeReader.LONGEST_PAGE);

        /** What was read for the current page. */
        private final List<Object> held = new ArrayList<>();

        private final Connection connection;
        private final RowTree tree;
        private final Referrers referrers;
        private final ChangeTally tally;

        Round(Connection connection, RowTree tree, Referrers referrers, ChangeTally tally) {
            this.connection = connection;
            this.tree = tree;
            this.referrers = referrers;
            this.tally = tally;
        }

        void reverse(long first, long last, LongPredicate chosen) throws Exception {
            checkStop();
            List<RowChange> page = ChangeReader.page(connection, originals, original, first, last);
            Map<Long, RowChange> run = new LinkedHashMap<>();
            Set<String> ids = new HashSet<>();
            for (long step = last; step >= first; step--) {
                RowChange change = page.get((int) (step - first));
                if (chosen.test(step) && !tally.rejections.contains(itemOf(step))) {
                    // A row that the job changed twice must be read again in between.
                    if (!ids.add(KeptJson.write(change.id()))) {
                        reverse(run);
                        run.clear();
                        ids.retainAll(Set.of(KeptJson.write(change.id())));
                    }
                    run.put(step, change);
                }
            }
            reverse(run);
            held.add(page);
            size.note(page.size(), held);
            held.clear();
        }

        private void reverse(Map<Long, RowChange> changes) throws Exception {
            if (changes.isEmpty()) {
                return;
            }
            List<TableColumn> id = ColumnMapping.named(
                    List.copyOf(changes.values().iterator().next().id().keySet()), tree.table());
            Map<RowKey, List<Map<String, @Nullable Object>>> stored = tree.read(
                    connection,
                    id,
                    changes.values().stream()
                            .map(change -> tree.keyOf(change.id(), id))
                            .toList(),
                    tree.table().columns(),
                    tally.writing ? tree.lockToDelete() : "");
            held.add(stored);
            List<Step> steps = new ArrayList<>();
            changes.forEach((number, change) -> {
                try {
                    List<Map<String, @Nullable Object>> now = stored.get(tree.keyOf(change.id(), id));
                    steps.add(new Step(
                            number,
                            change,
                            new ReversedRow(tree, outline, referrers, id, change, now == null ? null : now.get(0))));
                } catch (RejectedItemException e) {
                    reject(number, change, requireNonNull(e.getMessage()));
                }
            });
            List<Set<String>> referring = ReversedRow.referrersOf(
                    connection, steps.stream().map(Step::reversed).toList());
            List<Step> free = new ArrayList<>();
            for (int i = 0; i < steps.size(); i++) {
                // In a dry run, those that the undo deletes are still there.
                if (!tally.writing) {
                    referring.get(i).remove(original.table());
                }
                if (referring.get(i).isEmpty()) {
                    free.add(steps.get(i));
                } else {
                    block(steps.get(i), "Rows of %s now refer to it.".formatted(referring.get(i)));
                }
            }
            if (tally.writing) {
                RowEdits.run(
                        connection,
                        tree.table().dialect(),
                        free.stream().map(step -> step.reversed.edits).toList(),
                        (index, reason, cause) -> block(free.get(index), reason));
            }
            free.removeIf(step -> blocked.contains(step.number));
            // A trigger may have stamped or tidied the rows, and an undo of this one must know them as they are.
            Map<RowKey, List<Map<String, @Nullable Object>>> written = tree.read(
                    connection,
                    id,
                    free.stream()
                            .filter(step -> tally.writing && step.change.before() != null)
                            .map(step -> tree.keyOf(step.reversed.restoredId(), id))
                            .toList(),
                    tree.table().columns(),
                    "");
            List<RowChange> done = new ArrayList<>();
            for (Step step : free) {
                List<Map<String, @Nullable Object>> now = written.get(tree.keyOf(step.reversed.restoredId(), id));
                if (now == null && tally.writing && step.change.before() != null) {
                    reject(step.number, step.change, "A trigger or a policy does not let it come back.");
                } else {
                    done.add(step.reversed.inverse(tally, now == null ? null : now.get(0)));
                }
            }
            count(done);
        }

        private void count(List<RowChange> done) throws Exception {
            for (RowChange change : done) {
                switch (change.kind()) {
                    case INSERT -> tally.inserted++;
                    case UPDATE -> tally.updated++;
                    case REMOVE -> tally.removed++;
                }
            }
            tally.add(done);
        }

        private void block(Step step, String reason) {
            blocked.add(step.number);
            reject(step.number, step.change, reason);
        }

        private void reject(long number, RowChange change, String reason) {
            tally.rejections.add(new LateRejections.Entry(
                    itemOf(number),
                    Receipts.of(number, "table " + original.table(), change),
                    "The row %s stays as it is. %s"
                            .formatted(change.key().isEmpty() ? change.id() : change.key(), reason)));
        }
    }
}
