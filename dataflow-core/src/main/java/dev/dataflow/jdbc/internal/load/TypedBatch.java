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
    private boolean counted;
    private final KeyHashes otherKeys = new KeyHashes(0);

    @Nullable
    Ids ids;

    /** Returns once the database may give the rows ids. */
    Runnable turn = () -> {};

    /** Whether it pays to find many refused rows at once. It does not where the first ends the write. */
    boolean screened;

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
            if (row.layout.knowsKeys()) {
                keys.add(row.keyHash);
            }
            for (int i = 0; row.otherKeys != null && i < row.otherKeys.length; i++) {
                otherKeys.add(row.otherKeys[i]);
            }
            if (row.layout != last) {
                runs += last == null || last.loader() != row.layout.loader() ? 1 : 0;
                last = row.layout;
                knowsKeys &= last.knowsKeys();
                orderFree &= last.isOrderFree();
                overlaps &= last.overlaps();
                late |= row.late != null;
                counted |= last.isCounted();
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

    /** These rows in another form, each in its place. */
    TypedBatch with(@Nullable TypedRow[] others) {
        TypedBatch copy = new TypedBatch(others);
        copy.ids = ids;
        copy.turn = turn;
        copy.screened = screened;
        return copy;
    }

    boolean isCounted() {
        return counted;
    }

    /** The keys of rows that may be written beside others. */
    record Keys(KeyHashes first, KeyHashes others) {
        boolean areApartFrom(Keys earlier) {
            return first.areApartFrom(earlier.first) && others.areApartFrom(earlier.others);
        }
    }

    Optional<Keys> keysIfOverlapping() {
        // Undoing a row whose key came twice may leave a lock on the gap, for which the other batch might wait.
        boolean safe = anyLoad()
                .filter(load -> !load.dialect().locksGaps() || keys.areDistinct())
                .isPresent();
        return overlaps && safe ? Optional.of(new Keys(keys, otherKeys)) : Optional.empty();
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
            return List.of(new TypedRows(rows, distinct, this, index -> index, refusals));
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
                        this,
                        places::get,
                        refusals))
                .toList();
    }
}
