package dev.dataflow.jdbc.internal.change;

import dev.dataflow.RowChange;
import dev.dataflow.internal.gather.Receipts;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.history.ChangeTally;
import dev.dataflow.jdbc.internal.history.ChunkSize;
import dev.dataflow.jdbc.internal.history.Referrers;
import dev.dataflow.jdbc.internal.history.RowEdits;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.relation.RowTree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Deletes or marks the missing rows, or works out which those would be. */
final class Removals {
    private static final Receipts.Place NOWHERE = new Receipts.Place(null, 0);

    /** The other tables whose rows refer to missing ones. */
    final Set<String> referring = new TreeSet<>();

    /** How many missing rows are referred to. */
    long referred;

    /** How many the database has kept. */
    long kept;

    /** Why it kept the first. */
    String reason = "";

    private final Pass pass;
    private final ChunkSize size = new ChunkSize(PendingRows.ROWS_PER_CHUNK);
    private final ChangeTally tally;
    private final @Nullable Referrers referrers;

    Removals(Pass pass) throws SQLException {
        this.pass = pass;
        this.tally = pass.tally();
        this.referrers = pass.marks().columns.isEmpty() ? new Referrers(pass.connection(), pass.tree()) : null;
    }

    boolean mayBeReferredTo() {
        return referrers != null && referrers.exist();
    }

    /** @param regardless whether a person has agreed to delete rows that others refer to */
    void all(boolean regardless) throws Exception {
        long before;
        // Rows that only missing ones refer to are free once those have gone, and each is remembered before a cascade
        // can take it.
        do {
            before = tally.removed;
            round(false);
        } while (tally.writing
                && tally.removed > before
                && referring.contains(pass.table().toString()));
        if (regardless && tally.writing && referred > 0) {
            // A deferred foreign key would else refuse the whole commit.
            pass.table().dialect().runDeferredTriggers(pass.connection());
            round(true);
        }
    }

    private void round(boolean regardless) throws Exception {
        referring.clear();
        referred = 0;
        kept = 0;
        pass.pending()
                .inRanges(
                        PendingRows.Range.MISSING,
                        range -> pass.pending().inChunks(range, size, chunk -> take(chunk, regardless)));
    }

    private void take(List<PendingRows.Pending> chunk, boolean regardless) throws Exception {
        pass.set().checkStop();
        Collection<TableColumn> wanted =
                referrers == null ? pass.essentials() : pass.table().columns();
        String lock = !tally.writing
                ? ""
                : referrers == null
                        ? pass.table().dialect().lockingClause()
                        : pass.tree().lockToDelete();
        Map<RowKey, Map<String, @Nullable Object>> stored =
                pass.stored(chunk.stream().map(PendingRows.Pending::values).toList(), wanted, lock);
        size.note(chunk.size(), stored.values());
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (PendingRows.Pending missing : chunk) {
            Map<String, @Nullable Object> row = stored.get(pass.keyOf(missing.values()));
            if (row != null && pass.isInScope(row) && !pass.marks().areOn(row)) {
                rows.add(row);
            }
        }
        if (referrers != null && !regardless) {
            rows = free(referrers, rows);
        }
        Map<String, @Nullable Object> marks = referrers == null ? pass.marks().toSet(pass.connection()) : Map.of();
        List<TableColumn> marked = ColumnMapping.named(List.copyOf(marks.keySet()), pass.table());
        Map<RowKey, Map<String, @Nullable Object>> left = tally.writing ? write(rows, marked, marks) : Map.of();
        List<RowChange> changes = new ArrayList<>();
        for (Map<String, @Nullable Object> row : rows) {
            Map<String, @Nullable Object> now = left.get(pass.keyOf(row));
            if (now != null && !pass.marks().areOn(now)) {
                kept++;
            } else if (referrers != null) {
                changes.add(pass.change(RowChange.Kind.REMOVE, row, row, null, NOWHERE));
            } else {
                changes.add(pass.change(
                        RowChange.Kind.REMOVE,
                        row,
                        RowTree.part(row, marked),
                        now == null ? marks : RowTree.part(now, marked),
                        NOWHERE));
            }
        }
        tally.removed += changes.size();
        tally.add(changes);
    }

    /** Notes the rows that others refer to, and gives those to go on with. */
    private List<Map<String, @Nullable Object>> free(Referrers others, List<Map<String, @Nullable Object>> rows)
            throws SQLException {
        List<Set<String>> tables = others.of(pass.connection(), rows);
        List<Map<String, @Nullable Object>> free = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            // Whether its own rows still will is known only once they are written.
            if (!tally.writing) {
                tables.get(i).remove(pass.table().toString());
            }
            referring.addAll(tables.get(i));
            referred += tables.get(i).isEmpty() ? 0 : 1;
            if (!tally.writing || tables.get(i).isEmpty()) {
                free.add(rows.get(i));
            }
        }
        return free;
    }

    /** Gives those that are still there, since a trigger may keep a row without a word. */
    private Map<RowKey, Map<String, @Nullable Object>> write(
            List<Map<String, @Nullable Object>> rows, List<TableColumn> marked, Map<String, @Nullable Object> marks)
            throws Exception {
        List<RowEdits> edits = new ArrayList<>();
        for (Map<String, @Nullable Object> row : rows) {
            RowEdits own = new RowEdits();
            if (marked.isEmpty()) {
                own.delete(pass.tree(), pass.id(), row, 1);
            } else {
                own.update(pass.tree(), pass.id(), row, marked, marks);
            }
            edits.add(own);
        }
        Map<RowKey, Map<String, @Nullable Object>> refused = new HashMap<>();
        RowEdits.run(pass.connection(), pass.table().dialect(), edits, (index, why, cause) -> {
            reason = reason.isEmpty() ? why : reason;
            refused.put(pass.keyOf(rows.get(index)), rows.get(index));
        });
        return marked.isEmpty() ? refused : pass.stored(rows, pass.essentials(), "");
    }
}
