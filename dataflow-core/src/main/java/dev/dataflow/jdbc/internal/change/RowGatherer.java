package dev.dataflow.jdbc.internal.change;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.internal.gather.GatheredChanges;
import dev.dataflow.internal.gather.Gathering;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.history.KeptJson;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import dev.dataflow.jdbc.internal.relation.KeptRows;
import dev.dataflow.jdbc.internal.relation.RowNode;
import dev.dataflow.jdbc.internal.relation.RowTree;
import dev.dataflow.jdbc.internal.relation.TreeLoad;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts a run's items as the table would take them, and stores them beside it. */
final class RowGatherer implements BulkLoad<Object, RowNode> {
    private final TableChanges set;
    private final WorkTables work;
    private final RunContext context;
    private final TreeLoad load;
    private final RowTree tree;
    private final Gathering gathering;
    private final @Nullable RejectedKeys rejectedKeys;
    private @Nullable GatheredColumns columns;
    private Header header = Header.of();
    private @Nullable RowLayout lastLayout;

    /** For the last layout's rows, if they have the usual columns. */
    private @Nullable UsualRows usual;

    /** For the first layout that was converted ahead of its batch. */
    private volatile @Nullable UsualRows ahead;

    private long lastRow;
    private long lastItem = -1;

    RowGatherer(
            TableChanges set,
            WorkTables work,
            RunContext context,
            TreeLoad load,
            RowTree tree,
            @Nullable RejectedKeys rejectedKeys,
            long lastRow) {
        this.set = set;
        this.work = work;
        this.context = context;
        this.load = load;
        this.tree = tree;
        this.rejectedKeys = rejectedKeys;
        this.lastRow = lastRow;
        this.gathering = Gathering.of(context);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public RowNode convert(Object item) {
        RowNode node = load.convert(item);
        UsualRows rows = ahead;
        if (rows == null) {
            rows = new UsualRows(KeptRows.layoutOf(node), work);
            ahead = rows;
        }
        return rows.layout == KeptRows.layoutOf(node) && tree.branches().isEmpty()
                ? KeptRows.retyped(node, rows::packed)
                : node;
    }

    @Override
    public void write(Batch<RowNode> batch) throws Exception {
        gather(batch, batch.items());
    }

    void writeAll(Batch<?> batch) throws Exception {
        gather(batch, load.converted(batch));
    }

    private void gather(Batch<?> batch, List<? extends @Nullable RowNode> all) throws Exception {
        Connection connection = batch.connection(set.dataSource());
        load.judge();
        List<RowNode> items = new ArrayList<>();
        List<TypedRow> rows = new ArrayList<>();
        for (RowNode node : load.lookUp(connection, all, batch::reject)) {
            try {
                rows.add(rowOf(node, batch));
                items.add(node);
            } catch (RejectedItemException e) {
                batch.reject(node.index(), requireNonNull(e.getMessage()));
            }
        }
        set.store(
                connection,
                rows,
                (index, reason, cause) -> batch.reject(items.get(index).index(), reason, cause));
    }

    @SuppressWarnings("ReferenceEquality")
    private TypedRow rowOf(RowNode node, Batch<?> batch) {
        if (KeptRows.layoutOf(node) != lastLayout) {
            meet(node);
        }
        GatheredColumns known = requireNonNull(columns);
        TypedRow plain = KeptRows.plain(node);
        String receipt = gathering.receiptOf(batch, node.index());
        long item = Gathering.numberOf(batch, node.index());
        if (item == lastItem) {
            gathering.noteElements();
        }
        lastItem = item;
        if (plain != null && usual != null) {
            long kind = known.key().isEmpty() ? WorkTables.FRESH : WorkTables.USUAL;
            return usual.gathered(plain, new @Nullable Object[] {
                ++lastRow, item, receipt.length() + usual.sizeOf(plain), kind, receipt, null
            });
        }
        Map<String, @Nullable Object> map = KeptRows.toMap(tree, node);
        String whole = KeptJson.write(map);
        List<@Nullable Object> values = new ArrayList<>(List.of(
                ++lastRow, item, (long) receipt.length() + whole.length(), WorkTables.IRREGULAR, receipt, whole));
        known.key().forEach(part -> values.add(map.get(part.name())));
        return work.rows.typed(List.of(header.row(values.toArray()))).get(0);
    }

    @SuppressWarnings("ReferenceEquality")
    private void meet(RowNode node) {
        RowLayout layout = KeptRows.layoutOf(node);
        if (columns == null) {
            columns = GatheredColumns.settle(context, set.id(), layout);
            header = WorkTables.headerWith(columns.key());
            if (rejectedKeys != null) {
                rejectedKeys.learnTitles(layout.header);
            }
        }
        if (!layout.load().key().equals(columns.key())) {
            throw new RejectedItemException("It has the key %s, and the first item has %s. Name the key."
                    .formatted(TableColumn.names(layout.load().key()), TableColumn.names(columns.key())));
        }
        UsualRows first = ahead;
        usual = !Set.copyOf(KeptRows.given(layout)).equals(Set.copyOf(columns.usual()))
                ? null
                : first != null && first.layout == layout ? first : new UsualRows(layout, work);
        lastLayout = layout;
    }

    /** Stores the keys of rejected items, so that their rows are not taken for missing. */
    void keep(Connection connection, List<GatheredChanges.RejectedItem> items) throws Exception {
        if (rejectedKeys != null) {
            List<Row> rows = rejectedKeys.rowsOf(connection, items, () -> ++lastRow);
            List<Row> refused = new ArrayList<>();
            set.store(
                    connection,
                    work.rows.typed(rows),
                    (index, reason, cause) -> refused.add(RejectedKeys.unreadable(rows.get(index))));
            set.store(connection, work.rows.typed(refused), (index, reason, cause) -> {
                throw new DataflowException(reason);
            });
        }
    }

    /** Says what the whole run has shown of the source's columns. */
    void finish() {
        load.finish();
    }
}
