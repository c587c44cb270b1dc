package dev.dataflow.jdbc.internal.relation;

import dev.dataflow.jdbc.internal.catalog.IdSequence;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.load.TypedBatch;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import dev.dataflow.jdbc.internal.relation.TableTree.Branch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the ids of a table's new rows from their sequence before they are inserted. Parents need then not be read back. And
 * the next batch need not wait for the insert of children, yet commits only later ids, which those who read by ids rely on.
 */
public final class IdReservation {
    private final TableDefinition table;
    private final List<TableColumn> counters;
    // Not under a lock: a batch that held one while it waited in the database could stop the other for good.
    private volatile @Nullable List<IdSequence> known;

    public IdReservation(TableDefinition table) {
        this.table = table;
        this.counters = table.columns().stream()
                .filter(column -> column.fill().showsOrder())
                .toList();
    }

    /** Null unless all children refer to the table's id. */
    static @Nullable IdReservation ofParents(TableTree root) {
        IdReservation ids = new IdReservation(root.table);
        return root.branches.stream().allMatch(branch -> branch.referenced().equals(ids.counters)) ? ids : null;
    }

    /** Null if the children of two batches could meet on a key: one that holds neither their parent nor a new id. */
    static @Nullable IdReservation ofChildren(Branch branch) {
        IdReservation ids = new IdReservation(branch.tree().table);
        return ids.table.keys().stream()
                        .allMatch(key -> key.containsAll(branch.foreign())
                                || ids.counters.stream().anyMatch(key::contains))
                ? ids
                : null;
    }

    /** Gives the rows their ids, and returns those. None if the database must number them as it inserts them. */
    public List<?> reserve(Connection connection, TypedBatch typed) throws SQLException {
        if (counters.size() != 1 || table.has(TableDefinition.Trait.NOT_LOCKABLE) || !fits(typed)) {
            return List.of();
        }
        List<IdSequence> sequences = known;
        if (sequences == null) {
            sequences = table.dialect().sequences(connection, table);
            known = sequences;
        }
        TableColumn counter = counters.get(0);
        List<?> ids = sequences.size() == 1 && sequences.get(0).column().equals(counter.name())
                ? sequences.get(0).take(connection, typed.rows.length, counter.type())
                : List.of();
        if (!ids.isEmpty()) {
            typed.giveIds(new TypedBatch.Ids(counter, ids));
        }
        return ids;
    }

    /** Reserves what ids the rows need, and says whether the next batch may then insert its own beside them. */
    boolean makeIndependent(Connection connection, TypedBatch typed) throws SQLException {
        return counters.isEmpty() ? fits(typed) : !reserve(connection, typed).isEmpty();
    }

    /** Whether the rows can be sent with reserved ids. */
    @SuppressWarnings("ReferenceEquality")
    public boolean fits(TypedBatch typed) {
        RowLayout seen = null;
        for (TypedRow row : typed.rows) {
            if (row != null && row.layout != seen) {
                seen = row.layout;
                if (!seen.loader().takesIds()
                        || !seen.load().table().shape().equals(table.shape())
                        || counters.stream().anyMatch(seen.load().columns()::contains)) {
                    return false;
                }
            }
        }
        return true;
    }
}
