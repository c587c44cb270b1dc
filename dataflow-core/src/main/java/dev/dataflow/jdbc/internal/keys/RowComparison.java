package dev.dataflow.jdbc.internal.keys;

import static java.util.Objects.requireNonNull;

import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.jdbc.internal.load.DroppedRows;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.TypedRows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares the rows of an upsert with the stored ones, so that those that would change nothing are not sent at all. */
public final class RowComparison {
    private final LoadPlan load;
    private final int[] keyPlaces;
    private final List<TableColumn> comparedColumns;
    private final int[] compared;
    private final boolean keysAreExact;

    private enum Likeness {
        SAME,
        DIFFERENT,
        /** They differ only in values that the database may spell otherwise than it was given them. */
        UNSURE
    }

    /** What the table holds under a key once the rows so far are written. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Latest(@Nullable Object[] values, boolean stored) {}

    public RowComparison(LoadPlan load) {
        this.load = load;
        this.keyPlaces = load.placesOf(load.key());
        this.comparedColumns = load.compared();
        this.compared = load.placesOf(comparedColumns);
        this.keysAreExact = load.key().stream().allMatch(load.dialect().types()::isEqualOnlyIfSame);
    }

    /** Tells the rows of this range which of them exist, and which need not be written. */
    public void mark(Connection connection, TypedRows rows, int from, int to) throws SQLException {
        int[] indexes = rows.indexes(from, to).toArray();
        List<@Nullable Object[]> given = rows.between(from, to);
        List<RowKey> keys =
                given.stream().map(values -> RowKey.of(values, keyPlaces)).toList();
        Map<RowKey, List<KeyedRows.Found>> stored =
                new KeyedRows(load.table(), load.key(), load.compared()).find(connection, keys);
        Map<RowKey, Latest> written = new HashMap<>();
        for (int i = 0; i < indexes.length; i++) {
            List<KeyedRows.Found> matches = stored.get(keys.get(i));
            KeyedRows.Found found = matches == null ? null : matches.get(0);
            RowKey key = found == null ? keys.get(i) : found.key();
            @Nullable Object[] values = RowKey.of(given.get(i), compared).values();
            Latest before = written.getOrDefault(key, found == null ? null : new Latest(found.values(), true));
            Likeness likeness = before == null ? Likeness.DIFFERENT : compare(values, before.values);
            // An index with a collation of its own may find a row that the loader would not.
            boolean same = (key.equals(keys.get(i)) || load.collatedKey().isEmpty())
                    && (likeness == Likeness.SAME
                            || (likeness == Likeness.UNSURE
                                    && requireNonNull(before).stored
                                    && DroppedRows.isUnchanged(connection, load, given.get(i))));
            if (before != null) {
                rows.exists(indexes[i], /* changed= */ !same);
            }
            // A new key may have come in another spelling in between, which only the database would know.
            if (same && (found != null || keysAreExact)) {
                rows.skip(indexes[i]);
            } else {
                written.put(key, new Latest(values, false));
            }
        }
    }

    private Likeness compare(@Nullable Object[] given, @Nullable Object[] stored) {
        Likeness likeness = Likeness.SAME;
        for (int i = 0; i < given.length; i++) {
            Object one = given[i];
            Object other = stored[i];
            TableColumn column = comparedColumns.get(i);
            if (!isSame(load.dialect().types(), column, one, other)) {
                if (one == null
                        || other == null
                        || !mayBeRespelt(column, one, other)
                        || load.differs(TableColumn::sql).isEmpty()) {
                    return Likeness.DIFFERENT;
                }
                likeness = Likeness.UNSURE;
            }
        }
        return likeness;
    }

    /** Whether it is known, without asking the database, that to write the given value would leave the stored one as it is. */
    public static boolean isSame(
            TypeSystem types, TableColumn column, @Nullable Object given, @Nullable Object stored) {
        return RowKey.isSame(given, stored)
                || (given != null && stored != null && types.storesAs(column, given, stored));
    }

    private static boolean mayBeRespelt(TableColumn column, Object given, Object stored) {
        return switch (column.type()) {
            case JSON, ARRAY, OTHER, MONEY, ANY -> true;
            case DECIMAL -> column.scale() == TableColumn.UNLIMITED;

            default -> given.getClass() != stored.getClass();
        };
    }
}
