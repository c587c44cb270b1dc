package dev.dataflow.jdbc.internal.change;

import dev.dataflow.Batch;
import dev.dataflow.DataflowException;
import dev.dataflow.RowChange;
import dev.dataflow.RunContext;
import dev.dataflow.internal.gather.Gathering;
import dev.dataflow.internal.gather.LateRejections;
import dev.dataflow.internal.gather.Receipts;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.change.PendingRows.Pending;
import dev.dataflow.jdbc.internal.history.ChangeTally;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.RowFate;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.relation.KeptRows;
import dev.dataflow.jdbc.internal.relation.RowNode;
import dev.dataflow.jdbc.internal.relation.RowTree;
import dev.dataflow.jdbc.internal.relation.TreeLoad;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes the pending rows as a plain writer would have, or works out what that would change. */
final class Upserts {
    private final Pass pass;
    private final ChangeTally tally;
    private final TreeLoad load;
    private final RunContext context;
    private final KeptRows kept = new KeptRows();
    private final List<TableColumn> updated;

    /** The items of the rows that another row may have been in the way of, by the rows' numbers. */
    private final NavigableMap<Long, Long> blocked = new TreeMap<>();

    Upserts(Pass pass, TreeLoad load, RunContext context) {
        this.pass = pass;
        this.tally = pass.tally();
        this.load = load;
        this.context = context;
        this.updated = ColumnMapping.named(pass.options().updated(), pass.table());
    }

    void all() throws Exception {
        FreshRows fresh = new FreshRows(pass);
        pass.pending().inRanges(PendingRows.Range.GATHERED, range -> {
            pass.set().checkStop();
            if (!fresh.copy(range)) {
                pass.pending().inChunks(range, number -> true, this::take);
            }
        });
        fresh.finish(context);
    }

    /** Gives refused rows further turns for as long as that helps: a parent may have come since, or the owner of a unique value gone. */
    void again() throws Exception {
        for (int before = Integer.MAX_VALUE; !blocked.isEmpty() && blocked.size() < before; ) {
            NavigableMap<Long, Long> rows = new TreeMap<>(blocked);
            before = rows.size();
            blocked.clear();
            rows.values().forEach(tally.rejections::remove);
            tally.refused -= rows.size();
            pass.pending()
                    .inRanges(
                            new PendingRows.Range(rows.firstKey() - 1, rows.lastKey()),
                            range -> pass.pending().inChunks(range, rows::containsKey, this::take));
        }
    }

    private void take(List<Pending> chunk) throws Exception {
        pass.set().checkStop();
        List<Pending> rows = chunk.stream()
                .filter(row -> !tally.rejections.contains(row.item()))
                .toList();
        tally.refused += chunk.size() - rows.size();
        Set<TableColumn> wanted = pass.essentials();
        pass.table().columns().stream()
                .filter(column -> chunk.stream().anyMatch(row -> row.values().containsKey(column.name())))
                .forEach(wanted::add);
        Map<RowKey, Map<String, @Nullable Object>> stored = Map.of();
        // SQL has not compared these, and a row that stays as it is must not be locked.
        if (!tally.writing || rows.stream().anyMatch(Pending::irregular)) {
            stored = pass.stored(valuesOf(rows), wanted, "");
            rows = changing(rows, stored);
        }
        if (tally.writing
                && (tally.wantsChanges()
                        || !pass.scope().columns().isEmpty()
                        || !pass.marks().columns.isEmpty())) {
            stored = pass.stored(valuesOf(rows), wanted, pass.table().dialect().lockingClause());
        }
        List<Pending> inScope = new ArrayList<>();
        for (Pending row : rows) {
            Map<String, @Nullable Object> old = stored.get(pass.keyOf(row.values()));
            if (old == null || pass.scope().holds(old)) {
                pass.marks().clear(pass.connection(), row.values(), old, updated);
                inScope.add(row);
            } else {
                reject(
                        row,
                        "The key %s belongs to a row with %s, which is outside this job's scope."
                                .formatted(
                                        pass.keyOf(old),
                                        RowTree.part(old, pass.scope().columns())),
                        Batch.Cause.INVALID);
            }
        }
        if (tally.writing) {
            write(inScope, stored, wanted);
        } else {
            foresee(inScope, stored);
        }
    }

    private static List<Map<String, @Nullable Object>> valuesOf(List<Pending> rows) {
        return rows.stream().map(Pending::values).toList();
    }

    /** Those that would change a row, and any that come after one of those with the same key. */
    private List<Pending> changing(List<Pending> rows, Map<RowKey, Map<String, @Nullable Object>> stored) {
        List<TableColumn> compared = pass.columns().compared(pass.table().columns(), pass.table(), pass.options());
        Set<RowKey> changed = new HashSet<>();
        List<Pending> changing = new ArrayList<>();
        for (Pending row : rows) {
            Map<String, @Nullable Object> item = row.values();
            Map<String, @Nullable Object> old = stored.get(pass.keyOf(item));
            boolean same = old != null
                    && !changed.contains(pass.keyOf(old))
                    && pass.scope().holds(old)
                    && (pass.options().mode() == TableOptions.Mode.IGNORE
                            || (!pass.marks().areOn(old)
                                    && !RowTree.awaitsCode(item)
                                    && pass.tree()
                                            .differing(item, old, compared)
                                            .isEmpty()
                                    && pass.tree().hasSameChildren(item, old)));
            if (!same) {
                changing.add(row);
                changed.add(pass.keyOf(old == null ? item : old));
            }
        }
        return changing;
    }

    private void foresee(List<Pending> rows, Map<RowKey, Map<String, @Nullable Object>> stored) throws Exception {
        List<RowChange> changes = new ArrayList<>();
        for (Pending row : rows) {
            Map<String, @Nullable Object> old = stored.get(pass.keyOf(row.values()));
            Map<String, @Nullable Object> after = RowTree.titled(row.values());
            if (old == null) {
                tally.inserted++;
                changes.add(pass.change(RowChange.Kind.INSERT, after, null, after, placeOf(row)));
            } else {
                tally.updated++;
                pass.table().columns().stream()
                        .filter(column -> !updated.isEmpty()
                                && !updated.contains(column)
                                && !pass.marks().columns.contains(column)
                                && after.containsKey(column.name()))
                        .forEach(column -> after.put(column.name(), old.get(column.name())));
                Map<String, @Nullable Object> before = new LinkedHashMap<>(old);
                before.keySet().retainAll(after.keySet());
                changes.add(pass.change(RowChange.Kind.UPDATE, old, before, after, placeOf(row)));
            }
        }
        tally.add(changes);
    }

    private Receipts.Place placeOf(Pending row) {
        return Gathering.of(context).receipts.placeOf(row.receipt());
    }

    private void write(List<Pending> rows, Map<RowKey, Map<String, @Nullable Object>> before, Set<TableColumn> wanted)
            throws Exception {
        List<RowNode> nodes = rows.stream()
                .map(row -> load.convert(kept.toRow(pass.tree(), row.values())))
                .toList();
        RowFate[] fates =
                load.write(pass.connection(), nodes, (index, reason, cause) -> reject(rows.get(index), reason, cause));
        Map<List<TableColumn>, List<Integer>> written = new LinkedHashMap<>();
        for (int i = 0; i < fates.length; i++) {
            tally.inserted += fates[i] == RowFate.INSERTED ? 1 : 0;
            tally.updated += fates[i] == RowFate.UPDATED ? 1 : 0;
            tally.dropped += fates[i] == RowFate.DROPPED ? 1 : 0;
            if (tally.wantsChanges() && (fates[i] == RowFate.INSERTED || fates[i] == RowFate.UPDATED)) {
                written.computeIfAbsent(load.identityOf(nodes.get(i)), any -> new ArrayList<>())
                        .add(i);
            }
        }
        Map<RowKey, Map<String, @Nullable Object>> oldById = new HashMap<>();
        before.values().forEach(old -> oldById.put(pass.keyOf(old), old));
        for (Map.Entry<List<TableColumn>, List<Integer>> group : written.entrySet()) {
            Map<RowKey, List<Map<String, @Nullable Object>>> after = pass.tree()
                    .read(
                            pass.connection(),
                            group.getKey(),
                            group.getValue().stream()
                                    .map(i -> load.idOf(nodes.get(i)))
                                    .toList(),
                            wanted,
                            "");
            // Items with one key make one change.
            Map<RowKey, RowChange> changes = new LinkedHashMap<>();
            for (int i : group.getValue()) {
                List<Map<String, @Nullable Object>> found = after.get(load.idOf(nodes.get(i)));
                if (found == null) {
                    throw new DataflowException(
                            "The table '%s' has no row with the key %s once that is written, perhaps through a trigger, so its changes cannot be told. Write the key as it is stored, or do without history and guards."
                                    .formatted(pass.table(), load.idOf(nodes.get(i))));
                }
                changes.put(
                        pass.tree().keyOf(found.get(0), pass.id()),
                        changeOf(rows.get(i), oldById.get(pass.keyOf(found.get(0))), found.get(0)));
            }
            tally.add(List.copyOf(changes.values()));
        }
    }

    /** With the columns that the item has or that differ, and the lists that differ. */
    private RowChange changeOf(
            Pending row, @Nullable Map<String, @Nullable Object> old, Map<String, @Nullable Object> now) {
        RowTree tree = pass.tree();
        List<TableColumn> differing = old == null
                ? ColumnMapping.named(pass.options().supply().touched(), pass.table())
                : tree.differing(now, old, pass.table().columns());
        List<TableColumn> columns = pass.table().columns().stream()
                .filter(column -> row.values().containsKey(column.name()) || differing.contains(column))
                .toList();
        Map<String, @Nullable Object> before = old == null ? null : RowTree.part(old, columns);
        Map<String, @Nullable Object> after = RowTree.part(now, columns);
        for (RowTree.Branch branch : tree.branches()) {
            if (before == null || !branch.tree().areSame(branch.in(old), branch.in(now))) {
                after.put(branch.name(), branch.in(now));
                if (before != null) {
                    before.put(branch.name(), branch.in(old));
                }
            }
        }
        return pass.change(
                old == null ? RowChange.Kind.INSERT : RowChange.Kind.UPDATE, now, before, after, placeOf(row));
    }

    private void reject(Pending row, String reason, Batch.Cause cause) {
        if (!tally.rejections.contains(row.item()) && cause != Batch.Cause.INVALID) {
            blocked.put(row.number(), row.item());
        }
        tally.refused++;
        tally.rejections.add(new LateRejections.Entry(row.item(), row.receipt(), reason));
    }
}
