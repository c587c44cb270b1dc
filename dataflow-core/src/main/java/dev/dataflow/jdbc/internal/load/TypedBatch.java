package dev.dataflow.jdbc.internal.load;

import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A batch's converted rows, with their keys, and the groups in which they can be loaded. They are scattered in memory, so
 * each look is dear.
 */
public final class TypedBatch {
    /** Null where an item is rejected. */
    public final @Nullable TypedRow[] rows;

    private final KeyHashes keys;
    private int runs;
    private boolean knowsKeys = true;
    private boolean orderFree = true;
    private boolean overlaps = true;
    private boolean late;
    private @Nullable Ids ids;

    /** Values for a column that the rows lack, one for each. */
    public record Ids(TableColumn column, List<?> values) {}

    public TypedBatch(@Nullable TypedRow[] rows) {
        this(rows.length, index -> rows[index]);
    }

    /** @param rowAt gives null for an item that is rejected */
    @SuppressWarnings("ReferenceEquality")
    TypedBatch(int size, IntFunction<@Nullable TypedRow> rowAt) {
        rows = new TypedRow[size];
        keys = new KeyHashes(size);
        RowLayout last = null;
        for (int place = 0; place < size; place++) {
            TypedRow row = rowAt.apply(place);
            rows[place] = row;
            if (row == null) {
                runs++;
                continue;
            }
            keys.add(row.keyHash);
            if (row.layout != last) {
                runs += last == null || last.loader() != row.layout.loader() ? 1 : 0;
                last = row.layout;
                knowsKeys &= last.knowsKeys();
                orderFree &= last.isOrderFree();
                overlaps &= last.overlaps();
                late |= row.late != null;
            }
        }
    }

    /** For rows whose loaders {@link RowLoader#takesIds take them}. */
    public void giveIds(Ids reserved) {
        ids = reserved;
    }

    boolean hasLateValues() {
        return late;
    }

    /** The load of any of the rows; none if all are rejected. */
    Optional<LoadPlan> anyLoad() {
        return Arrays.stream(rows).filter(Objects::nonNull).findFirst().map(row -> row.layout.load());
    }

    /** Their keys, if the rows may be written beside others whose keys differ. */
    Optional<KeyHashes> keysIfOverlapping() {
        // Undoing a row whose key came twice leaves InnoDB with a lock on the gap, for which the other batch
        // might wait.
        return overlaps && keys.areDistinct() ? Optional.of(keys) : Optional.empty();
    }

    /**
     * Divides the rows among their loaders. Where their order matters, a group is a run of neighbours; elsewhere it is all
     * of one loader's rows, so that a source whose items differ in their columns still loads in bulk.
     *
     * @param refusals takes places in the batch
     */
    @SuppressWarnings("ReferenceEquality")
    List<TypedRows> groups(RefusalSearch.Refusals refusals) {
        KeyHashes distinct = knowsKeys && keys.areDistinct() ? keys : null;
        if (runs == 1 && rows[0] != null) {
            return List.of(new TypedRows(rows, distinct, ids, index -> index, refusals));
        }
        boolean gather = orderFree && distinct != null;
        List<List<Integer>> groups = new ArrayList<>();
        IdentityHashMap<RowLoader, List<Integer>> open = new IdentityHashMap<>();
        for (int place = 0; place < rows.length; place++) {
            TypedRow row = rows[place];
            if (row == null) {
                continue;
            }
            List<Integer> group = open.get(row.layout.loader());
            if (group == null) {
                if (!gather) {
                    open.clear();
                }
                group = new ArrayList<>();
                groups.add(group);
                open.put(row.layout.loader(), group);
            }
            group.add(place);
        }
        return groups.stream()
                .map(places -> new TypedRows(
                        places.stream().map(place -> rows[place]).toArray(TypedRow[]::new),
                        distinct,
                        ids,
                        places::get,
                        refusals))
                .toList();
    }
}
