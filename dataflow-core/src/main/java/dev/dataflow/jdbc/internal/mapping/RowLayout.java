package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.Row;
import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.load.CopyBuffer;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.jdbc.internal.load.TypedRow;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The converters, key and loader with which rows of one header are written to a table. */
public final class RowLayout {

    private final LoadPlan load;
    private final RowLoader loader;
    private final int[] sources;
    private final ColumnConverter[] values;
    private final int[] keyPlaces;
    private final boolean orderFree;
    private final boolean overlaps;
    private volatile @Nullable RowLayout successor;

    RowLayout(LoadPlan load, RowLoader loader, List<Integer> sources, List<ColumnConverter> values) {
        List<TableColumn> key = load.key().isEmpty() && !load.table().keys().isEmpty()
                ? load.table().keys().get(0)
                : load.key();
        boolean known = load.columns().containsAll(key)
                && key.stream().allMatch(load.dialect().types()::isEqualOnlyIfSame);
        this.keyPlaces = known ? key.stream().mapToInt(load.columns()::indexOf).toArray() : new int[0];
        this.orderFree = knowsKeys() && load.dependsOnKeyAlone();
        this.overlaps = orderFree && loader.overlaps() && !load.isStamped();

        this.load = load;
        this.loader = loader;
        this.sources = sources.stream().mapToInt(Integer::intValue).toArray();
        this.values = values.toArray(ColumnConverter[]::new);
    }

    public LoadPlan load() {
        return load;
    }

    public RowLoader loader() {
        return loader;
    }

    /** Whether the rows have a key, and Java tells keys apart as the database does. */
    public boolean knowsKeys() {
        return keyPlaces.length > 0;
    }

    /** Whether rows with different keys give the same result in any order. */
    public boolean isOrderFree() {
        return orderFree;
    }

    /** Whether they also do in two transactions at once. */
    public boolean overlaps() {
        return overlaps;
    }

    /** Whether null would be wrong for one of the row's gaps: it would clear a stored value, or displace a default. */
    boolean mustLeaveOutGaps(Row row) {
        boolean must = false;
        for (int i = 0; i < sources.length; i++) {
            if (!row.has(sources[i])) {
                TableColumn column = load.columns().get(i);
                if (load.key().contains(column)) {
                    // The row is rejected for its empty key; without that column it might be matched by another key.
                    return false;
                }
                must |= column.fill() != TableColumn.Fill.NOTHING
                        || !column.nullable()
                        || load.updated().contains(column);
            }
        }
        return must;
    }

    /** For each of the load's columns, its index in the header. */
    List<Integer> sources() {
        return Arrays.stream(sources).boxed().toList();
    }

    /** From now on, rows are typed by the other: the table has been altered. */
    void giveWayTo(RowLayout other) {
        successor = other;
    }

    RowLayout latest() {
        RowLayout next = successor;
        return next == null ? this : next.latest();
    }

    /** The key's only column, if it holds whole numbers; each is then its own hash. */
    public Optional<TableColumn> wholeKey() {
        TableColumn only = keyPlaces.length == 1 ? load.columns().get(keyPlaces[0]) : null;
        return only != null && (only.type() == ColumnType.BIGINT || only.type() == ColumnType.INTEGER)
                ? Optional.of(only)
                : Optional.empty();
    }

    TypedRow type(Row row, Supplier<Row> kept, CopyBuffer packing) {
        if (successor != null) {
            return latest().type(row, kept, packing);
        }
        @Nullable Object[] typed = valuesOf(row);
        long keyHash = 0;
        for (int place : keyPlaces) {
            keyHash = keyHash * 1_000_000_007
                    + (typed[place] instanceof Long whole ? whole : Objects.hashCode(typed[place]));
        }
        loader.pack(typed, packing);
        return new TypedRow(this, kept, typed, packing.take(), keyHash);
    }

    public @Nullable Object[] valuesOf(Row row) {
        @Nullable Object[] typed = new Object[sources.length];
        for (int i = 0; i < typed.length; i++) {
            typed[i] = values[i].of(row.get(sources[i]));
        }
        return typed;
    }

    public @Nullable Object valueOf(Row row, int place) {
        return values[place].of(row.get(sources[place]));
    }
}
