package dev.dataflow.jdbc.internal.relation;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.RowRejections;
import dev.dataflow.jdbc.internal.SpareConnection;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.RowFate;
import dev.dataflow.jdbc.internal.load.TableLoad;
import dev.dataflow.jdbc.internal.load.TypedBatch;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.relation.TreeProgress.Inserted;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes items that have rows in several tables, one table at a time, and each item whole or not at all. If any row is
 * refused, the items around it are rolled back and written again without its item.
 */
public final class TreeLoad implements BulkLoad<Object, RowNode> {
    private final TableTree root;
    private final DatabaseAccess database;
    private final RefusalSearch search;
    private final SpareConnection spare;
    private final @Nullable RunContext context;

    private final boolean overlaps;
    private final @Nullable IdReservation parentIds;
    private final @Nullable IdReservation lastIds;

    /** Why a try has ended. It is the cause of a rejection, so that the search takes it for the item's fault. */
    static final class Refused extends Exception {
        private static final long serialVersionUID = 1L;

        final int item;
        final Batch.Cause kind;

        private Refused(RowNode node, String reason, Batch.Cause kind) {
            super(node.describe(reason), null, false, false);
            this.item = node.item;
            this.kind = kind;
        }

        static RejectedItemException at(RowNode node, String reason, Batch.Cause kind) {
            return new RejectedItemException(reason, new Refused(node, reason, kind));
        }

        /** Ends the try at the first of these rows that is rejected. */
        static RowRejections among(List<RowNode> nodes) {
            return (index, reason, kind) -> {
                throw at(nodes.get(index), reason, kind);
            };
        }
    }

    /** What is done to one table's rows before anything is written. */
    private interface Check {
        void of(TableLoad load, @Nullable TypedRow[] rows, RowRejections rejections) throws Exception;
    }

    public TreeLoad(TableTree root, DatabaseAccess database, @Nullable RunContext context) {
        this.root = root;
        this.database = database;
        this.context = context;
        this.search = new RefusalSearch(root.table.dialect());
        this.spare = new SpareConnection(database, root.table.dialect());
        // Partitions already write side by side.
        this.overlaps = context != null && context.job().partition().isEmpty() && root.insertsInSteps();
        this.parentIds = overlaps ? IdReservation.ofParents(root) : null;
        this.lastIds = overlaps ? IdReservation.ofChildren(root.lastBranch()) : null;
    }

    @Override
    public RowNode convert(Object item) {
        return root.convert(item);
    }

    /** Converts and writes a batch. */
    public void writeAll(Batch<?> batch) throws Exception {
        write(batch, converted(batch), new TreeProgress());
    }

    @Override
    public void write(Batch<RowNode> batch) throws Exception {
        TreeProgress progress = batch.items().get(0).progress();
        try {
            spare.noteUsed(database.connect(batch));
            write(batch, batch.items(), progress);
        } catch (Exception e) {
            progress.breakOff();
            throw e;
        }
    }

    @Override
    public @Nullable Overlap<RowNode> overlap() {
        return overlaps ? new Following() : null;
    }

    /** Inserts a batch a step behind the one before. If the database refuses any row, it is written again in its turn. */
    private final class Following implements Overlap<RowNode> {
        @Override
        public boolean write(Batch<RowNode> batch, Earlier<RowNode> earlier) throws Exception {
            RowNode first = batch.items().get(0);
            TreeProgress ahead =
                    earlier.items().stream().findFirst().map(RowNode::progress).orElse(null);
            first.followed = ahead;
            // Before the transaction begins, so that its clock is later than the other's.
            if (ahead == null || !spare.exists() || !ahead.follow(Inserted.PARENTS)) {
                return false;
            }
            try {
                Connection connection = database.connect(batch);
                List<RowNode> items = passing(batch::reject, batch.items(), (load, rows, rejections) -> {
                    require(load.lockUnaltered(connection, new TypedBatch(rows)));
                    load.late.lookUp(connection, rows, rejections);
                });
                writeItems(connection, items, first.progress(), (table, children) -> {
                    require(ahead.follow(Inserted.ALL));
                    letFollow(connection, table, children, first.progress());
                });
                first.progress().reach(Inserted.ALL);
                RowFate.report(fatesOf(batch.size(), items, new BitSet()), batch);
                return true;
            } finally {
                ahead.leave();
            }
        }

        @Override
        public boolean mayCommit(Batch<RowNode> batch) {
            return !requireNonNull(batch.items().get(0).followed).isBroken();
        }

        private static void require(boolean mayGoOn) {
            if (!mayGoOn) {
                throw new DataflowException("The batch must wait for its turn.");
            }
        }
    }

    /** Lets the next batch go on before these children are inserted, if it cannot tell the difference. */
    private void letFollow(Connection connection, TableTree table, TypedBatch children, TreeProgress progress)
            throws SQLException {
        if (lastIds != null
                && table.equals(root.lastBranch().tree())
                && !progress.isBroken()
                && lastIds.makeIndependent(connection, children)) {
            progress.reach(Inserted.ALL);
        }
    }

    /** For a dry run: rejects what conversions and lookups would. */
    public void check(Batch<?> batch) throws Exception {
        List<@Nullable RowNode> items = converted(batch);
        judge();
        if (root.tables().anyMatch(table -> !table.options.supply().lookups().isEmpty())) {
            try (Connection connection = database.connect();
                    ConnectionReset end = connection.getAutoCommit() ? ConnectionReset.NOTHING : connection::rollback) {
                lookUp(connection, items, batch::reject);
            }
        }
    }

    /** Fails if the items so far leave the match of their columns in doubt. */
    public void judge() {
        root.tables().forEach(table -> table.load.typer.rule().judge());
    }

    /** Does the lookups that need no writing, and gives the items that have passed them. */
    public List<RowNode> lookUp(
            Connection connection, List<? extends @Nullable RowNode> items, RowRejections rejections) throws Exception {
        return passing(rejections, items, (load, rows, ofRows) -> load.late.check(connection, rows, ofRows));
    }

    /** Null for each item that does not fit, which is rejected. */
    public List<@Nullable RowNode> converted(Batch<?> batch) throws Exception {
        List<@Nullable RowNode> items = new ArrayList<>(batch.size());
        for (int index = 0; index < batch.size(); index++) {
            try {
                items.add(convert(batch.items().get(index)));
            } catch (RuntimeException e) {
                items.add(null);
                batch.rejectOrThrow(index, e);
            }
        }
        return items;
    }

    private void write(Batch<?> batch, List<? extends @Nullable RowNode> all, TreeProgress progress) throws Exception {
        progress.begin(/* whole= */ true);
        RowFate.report(write(database.connect(batch), all, progress, batch::reject), batch);
    }

    /** Writes items that belong to no batch of the run. */
    public RowFate[] write(Connection connection, List<RowNode> items, RowRejections rejections) throws Exception {
        return write(connection, items, new TreeProgress(), rejections);
    }

    /** The columns by which the row of an item that has just been written is found. */
    public List<TableColumn> identityOf(RowNode item) {
        TypedRow row = requireNonNull(item.complete);
        return row.generated == null
                ? row.layout.identity().orElseThrow()
                : ColumnMapping.named(root.options.referenced(), root.table);
    }

    /** Its values for those. */
    public RowKey idOf(RowNode item) {
        TypedRow row = requireNonNull(item.complete);
        return row.generated == null ? row.valuesOf(identityOf(item)) : row.generated;
    }

    private RowFate[] write(
            Connection connection, List<? extends @Nullable RowNode> all, TreeProgress progress, RowRejections ofItems)
            throws Exception {
        List<RowNode> items = passing(ofItems, all, (load, rows, rejections) -> {
            System.arraycopy(load.current(connection, new TypedBatch(rows), rejections).rows, 0, rows, 0, rows.length);
            load.late.lookUp(connection, rows, rejections);
        });

        BitSet refused = new BitSet();
        RefusalSearch.Attempt attempt = new RefusalSearch.Attempt() {
            @Override
            public void write(int from, int to) throws Exception {
                progress.begin(/* whole= */ to - from == items.size());
                writeItems(
                        connection,
                        items.subList(from, to),
                        progress,
                        (table, children) -> letFollow(connection, table, children, progress));
            }

            @Override
            public int culprit(Exception failure, int from) {
                return failure.getCause() instanceof Refused cause ? items.indexOf(all.get(cause.item)) : -1;
            }
        };
        search.write(connection, items.size(), attempt, (index, failure) -> {
            int item = items.get(index).item;
            refused.set(item);
            if (failure.getCause() instanceof Refused cause) {
                ofItems.reject(item, requireNonNull(cause.getMessage()), cause.kind);
            } else {
                RejectionReasons.reject(ofItems, item, failure, search.dialect);
            }
        });
        progress.reach(Inserted.ALL);
        return fatesOf(all.size(), items, refused);
    }

    private static RowFate[] fatesOf(int size, List<RowNode> items, BitSet refused) {
        RowFate[] fates = new RowFate[size];
        Arrays.fill(fates, RowFate.REJECTED);
        for (RowNode node : items) {
            if (!refused.get(node.item)) {
                fates[node.item] = node.fate == RowFate.UNCHANGED && node.changedBelow ? RowFate.UPDATED : node.fate;
            }
        }
        return fates;
    }

    /** Does the check on each table's rows, and gives the items of which it has rejected none. */
    private List<RowNode> passing(RowRejections ofItems, List<? extends @Nullable RowNode> all, Check check)
            throws Exception {
        List<RowNode> items = new ArrayList<>();
        for (int index = 0; index < all.size(); index++) {
            RowNode node = all.get(index);
            if (node != null) {
                node.item = index;
                items.add(node);
            }
        }
        BitSet rejected = new BitSet();
        check(root, items, check, ofItems, rejected);
        items.removeIf(node -> rejected.get(node.item));
        return items;
    }

    private static void check(TableTree table, List<RowNode> nodes, Check check, RowRejections ofItems, BitSet rejected)
            throws Exception {
        @Nullable TypedRow[] rows = nodes.stream().map(node -> node.typed).toArray(TypedRow[]::new);
        check.of(table.load, rows, (index, reason, cause) -> {
            RowNode node = nodes.get(index);
            rejected.set(node.item);
            ofItems.reject(node.item, node.describe(reason), cause);
        });
        for (int index = 0; index < rows.length; index++) {
            nodes.get(index).ready = rows[index];
        }
        for (int list = 0; list < table.branches.size(); list++) {
            List<RowNode> children = new ArrayList<>();
            for (RowNode node : nodes) {
                for (RowNode child : Objects.requireNonNullElse(node.lists.get(list), List.<RowNode>of())) {
                    child.item = node.item;
                    child.parent = node;
                    children.add(child);
                }
            }
            check(table.branches.get(list).tree(), children, check, ofItems, rejected);
        }
    }

    /** An item whose key has come before starts a new run, since its children replace that one's. */
    private void writeItems(Connection connection, List<RowNode> items, TreeProgress progress, ChildWriter.Turn turn)
            throws Exception {
        Set<RowKey> keys = new HashSet<>();
        int start = 0;
        for (int index = 0; index < items.size(); index++) {
            TypedRow row = requireNonNull(items.get(index).ready);
            List<TableColumn> key = row.layout.load().key();
            if (!key.isEmpty() && !root.branches.isEmpty() && !keys.add(row.valuesOf(key))) {
                writeRun(connection, items.subList(start, index), progress, turn);
                start = index;
                keys = new HashSet<>(Set.of(row.valuesOf(key)));
            }
        }
        writeRun(connection, items.subList(start, items.size()), progress, turn);
    }

    private void writeRun(Connection connection, List<RowNode> items, TreeProgress progress, ChildWriter.Turn turn)
            throws Exception {
        @Nullable TypedRow[] rows = items.stream().map(node -> node.ready).toArray(TypedRow[]::new);
        RowRejections rejections = Refused.among(items);
        List<?> ids = List.of();
        RowFate[] fates;
        if (parentIds == null) {
            fates = root.load.completeAndStore(connection, new TypedBatch(rows), rejections);
        } else {
            root.load.late.complete(connection, rows, null, rejections);
            TypedBatch typed = new TypedBatch(rows);
            ids = parentIds.reserve(connection, typed);
            fates = root.load.store(connection, typed, rejections);
        }
        for (int index = 0; index < rows.length; index++) {
            RowNode node = items.get(index);
            node.complete = rows[index];
            node.stored = ids.isEmpty() ? null : new RowKey(new Object[] {ids.get(index)});
            node.fate = fates[index];
            node.changedBelow = false;
        }
        progress.reach(Inserted.PARENTS);
        new ChildWriter(connection, context, turn).writeBelow(root, items);
    }

    /** Says what the whole run has shown of the source's columns. */
    public void finish() {
        root.tables().forEach(table -> table.load.typer.rule().finish());
    }
}
