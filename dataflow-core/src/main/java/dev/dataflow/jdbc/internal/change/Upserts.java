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
import dev.dataflow.jdbc.internal.history.ChunkSize;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.RowFate;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.relation.KeptRows;
import dev.dataflow.jdbc.internal.relation.RowNode;
import dev.dataflow.jdbc.internal.relation.RowTree;
import dev.dataflow.jdbc.internal.relation.TreeLoad;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Writes the pending rows as a plain writer would have, or works out what that would change. */
final class Upserts {
    /** How many further turns the refused rows get, on average and beyond that in all. */
    private static final int TURNS_PER_ROW = 10;

    private static final int SPARE_TURNS = 2_000;

    private final Pass pass;
    private final ChangeTally tally;
    private final GatheringTarget.Loads loads;
    private final ChunkSize size = new ChunkSize(PendingRows.ROWS_PER_CHUNK);
    private final RunContext context;
    private final KeptRows kept = new KeptRows();
    private final List<TableColumn> updated;
    private final List<TableColumn> touched;

    /** The rows that another may have been in the way of, with their items. Those are not rejected yet, since an item may have other rows. */
    private Map<PendingRows.Sized, Long> blocked = new LinkedHashMap<>();

    /** Why, in the same order and under the rows' numbers. */
    private LateRejections reasons = new LateRejections();

    Upserts(Pass pass, GatheringTarget.Loads loads, RunContext context) {
        this.pass = pass;
        this.tally = pass.tally();
        this.loads = loads;
        this.context = context;
        this.touched = ColumnMapping.named(pass.options().supply().touched(), pass.table());
        this.updated = ColumnMapping.named(pass.options().updated(), pass.table());
    }

    void all() throws Exception {
        FreshRows fresh = new FreshRows(pass);
        pass.pending().inRanges(PendingRows.Range.GATHERED, range -> {
            pass.set().checkStop();
            if (!fresh.copy(range)) {
                pass.pending().inChunks(range, size, this::take);
            }
        });
        fresh.finish(context);
    }

    /** Gives refused rows further turns for as long as that helps: a parent may have come since, or the owner of a unique value gone. */
    void again() throws Exception {
        long turns = (long) TURNS_PER_ROW * blocked.size() + SPARE_TURNS;
        boolean backwards = true;
        for (int before = Integer.MAX_VALUE;
                !blocked.isEmpty() && blocked.size() < before && blocked.size() <= turns;
                backwards = !backwards) {
            // If each row waits for the next, as when positions shift, one round backwards frees them all.
            Comparator<PendingRows.Sized> order = Comparator.comparingLong(PendingRows.Sized::number);
            List<PendingRows.Sized> rows = blocked.keySet().stream()
                    .sorted(backwards ? order.reversed() : order)
                    .toList();
            before = rows.size();
            turns -= before;
            blocked = new LinkedHashMap<>();
            reasons = new LateRejections();
            pass.pending().inChunks(rows, size, this::take);
        }
        Iterator<Long> items = blocked.values().iterator();
        reasons.entries()
                .forEach(row ->
                        tally.rejections.add(new LateRejections.Entry(items.next(), row.receipt(), row.reason())));
        tally.refused += blocked.size();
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
            size.note(rows.size(), stored.values());
            rows = changing(rows, stored);
        }
        boolean locks = tally.writing
                && (tally.wantsChanges()
                        || !pass.scope().columns().isEmpty()
                        || !pass.marks().columns.isEmpty());
        if (locks) {
            stored = pass.stored(valuesOf(rows), wanted, pass.table().dialect().lockingClause());
            size.note(rows.size(), stored.values());
        } else if (stored.isEmpty()) {
            size.note(rows.size(), List.of());
        }
        List<Pending> inScope = new ArrayList<>();
        for (Pending row : rows) {
            Map<String, @Nullable Object> old = stored.get(pass.keyOf(row.values()));
            if (old == null || pass.isInScope(old)) {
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
        if (!tally.writing) {
            foresee(inScope, stored);
            return;
        }
        // No lock keeps others from adding a row that was not found, and an upsert would overwrite theirs unseen.
        TreeLoad adding = locks ? loads.adding() : null;
        List<String> required = pass.table().columns().stream()
                .filter(column -> column.isRequired() && !touched.contains(column))
                .map(TableColumn::name)
                .toList();
        List<Pending> added = new ArrayList<>();
        List<Pending> others = new ArrayList<>();
        for (Pending row : inScope) {
            RowKey key = pass.keyOf(row.values());
            boolean isNew = adding != null
                    && row.kind() <= WorkTables.IRREGULAR
                    && !key.hasNull()
                    && !stored.containsKey(key)
                    && (RowTree.awaitsCode(row.values())
                            || row.values().keySet().containsAll(required));
            (isNew ? added : others).add(row);
        }
        write(loads.any(), others, stored, wanted);
        if (adding != null) {
            write(adding, added, Map.of(), wanted);
        }
    }

    private static List<Map<String, @Nullable Object>> valuesOf(List<Pending> rows) {
        return rows.stream().map(Pending::values).toList();
    }

    /** Those that would change a row, and any that come after one of those with the same key. */
    private List<Pending> changing(List<Pending> rows, Map<RowKey, Map<String, @Nullable Object>> stored)
            throws SQLException {
        List<TableColumn> compared = pass.columns().compared(pass.table().columns(), pass.table(), pass.options());
        Set<RowKey> changed = new HashSet<>();
        List<Pending> changing = new ArrayList<>();
        for (Pending row : rows) {
            Map<String, @Nullable Object> item = row.values();
            Map<String, @Nullable Object> old = stored.get(pass.keyOf(item));
            boolean same = old != null
                    && !changed.contains(pass.keyOf(old))
                    && pass.isInScope(old)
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

    private void write(
            TreeLoad load,
            List<Pending> rows,
            Map<RowKey, Map<String, @Nullable Object>> before,
            Set<TableColumn> wanted)
            throws Exception {
        if (rows.isEmpty()) {
            return;
        }
        List<TableColumn> key = pass.columns().key();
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
                written.computeIfAbsent(key.isEmpty() ? load.identityOf(nodes.get(i)) : key, any -> new ArrayList<>())
                        .add(i);
            }
        }
        IntFunction<RowKey> idOf = i -> key.isEmpty() ? load.idOf(nodes.get(i)) : KeptRows.written(nodes.get(i), key);
        Map<RowKey, Map<String, @Nullable Object>> oldById = new HashMap<>();
        before.values().forEach(old -> oldById.put(pass.keyOf(old), old));
        for (Map.Entry<List<TableColumn>, List<Integer>> group : written.entrySet()) {
            Map<RowKey, List<Map<String, @Nullable Object>>> after = pass.tree()
                    .read(
                            pass.connection(),
                            group.getKey(),
                            group.getValue().stream().map(idOf::apply).toList(),
                            wanted,
                            "");
            // Items with one key make one change.
            Map<RowKey, RowChange> changes = new LinkedHashMap<>();
            for (int i : group.getValue()) {
                List<Map<String, @Nullable Object>> found = after.get(idOf.apply(i));
                if (found == null) {
                    throw new DataflowException(
                            "The table '%s' has no row with the key %s once that is written, perhaps through a trigger, so its changes cannot be told. Write the key as it is stored, or do without history and guards."
                                    .formatted(pass.table(), idOf.apply(i)));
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
        List<TableColumn> differing =
                old == null ? touched : tree.differing(now, old, pass.table().columns());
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
        // A second turn would put an earlier row of a key over a later one.
        if (cause != Batch.Cause.INVALID && row.kind() != WorkTables.EARLIER) {
            blocked.put(row.place(), row.item());
            reasons.add(new LateRejections.Entry(row.place().number(), row.receipt(), reason));
        } else {
            tally.refused++;
            tally.rejections.add(new LateRejections.Entry(row.item(), row.receipt(), reason));
        }
    }
}
