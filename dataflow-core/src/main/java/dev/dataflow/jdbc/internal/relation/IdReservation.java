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
 * Takes the ids of a batch's last children from their sequence before they are inserted. The next batch need then not wait
 * for the insert, and still commits only later ids, which those who read the table by its ids rely on.
 */
final class IdReservation {
    private final Branch branch;
    private final TableDefinition table;
    private final List<TableColumn> counters;
    private final boolean possible;
    private @Nullable List<IdSequence> sequences;

    IdReservation(TableTree root) {
        Branch last = root.branches.get(root.branches.size() - 1);
        while (!last.tree().branches.isEmpty()) {
            last = last.tree().branches.get(last.tree().branches.size() - 1);
        }
        branch = last;
        table = last.tree().table;
        counters = table.columns().stream()
                .filter(column -> column.fill().showsOrder())
                .toList();
        // The children of two batches cannot meet on a key that holds their parent or a new id.
        possible = counters.size() <= 1
                && !table.has(TableDefinition.Trait.NOT_LOCKABLE)
                && table.keys().stream()
                        .allMatch(key -> key.containsAll(branch.foreign())
                                || counters.stream().anyMatch(key::contains));
    }

    /** Says whether these are the batch's last rows, and the next batch may insert its own beside them. */
    @SuppressWarnings("ReferenceEquality")
    synchronized boolean reserve(Connection connection, TableTree into, TypedBatch typed) throws SQLException {
        if (!possible || into != branch.tree()) {
            return false;
        }
        RowLayout seen = null;
        for (TypedRow row : typed.rows) {
            if (row != null && row.layout != seen) {
                seen = row.layout;
                if (!takesIds(seen)) {
                    return false;
                }
            }
        }
        if (counters.isEmpty()) {
            return true;
        }
        if (sequences == null) {
            sequences = table.dialect().sequences(connection, table);
        }
        TableColumn counter = counters.get(0);
        List<?> ids = sequences.size() == 1 && sequences.get(0).column().equals(counter.name())
                ? sequences.get(0).take(connection, typed.rows.length, counter.type())
                : List.of();
        if (!ids.isEmpty()) {
            typed.giveIds(new TypedBatch.Ids(counter, ids));
        }
        return !ids.isEmpty();
    }

    private boolean takesIds(RowLayout layout) {
        return layout.loader().takesIds()
                && layout.load().table().shape().equals(table.shape())
                && counters.stream().noneMatch(layout.load().columns()::contains);
    }
}
