package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.internal.EncodedRow;
import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.load.CopyBuffer;
import dev.dataflow.jdbc.internal.load.KeyHashes;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The converters, key and loader with which rows of one header are written to a table. */
public final class RowLayout {

    private final LoadPlan load;
    private final RowLoader loader;
    private final int[] sources;
    private final ColumnConverter[] values;
    private final int[] keyPlaces;
    private final List<int[]> otherKeys;
    private final int[] allKeyPlaces;

    /** Whether each column has the source's value at the same place. */
    private final boolean inOrder;

    private final boolean counted;
    private final boolean orderFree;
    private final boolean overlaps;
    private final @Nullable Object[] constants;
    private final int[] cells;
    private final int lateSize;
    private final Optional<List<TableColumn>> identity;
    private final ColumnConverter[] lateValues;
    public final Header header;
    final ColumnMapping mapping;

    /** The places of the values that must not be null, but for those that are set late. */
    final int[] required;

    private volatile @Nullable RowLayout successor;

    /** @param values one for each of the load's columns but those that are set late */
    RowLayout(LoadPlan load, RowLoader loader, Header header, ColumnMapping mapping, List<ColumnConverter> values) {
        List<TableColumn> early = load.columns().subList(0, values.size());
        // Rows that differ in a part of a key differ in the whole.
        List<int[]> keys = load.contestedKeys().stream()
                .map(key -> load.placesOf(key.stream()
                        .filter(part -> early.contains(part)
                                && load.dialect().types().isEqualOnlyIfSame(part)
                                && !load.table().looseColumns().containsKey(part.name()))
                        .toList()))
                .toList();
        this.keyPlaces = keys.isEmpty() ? new int[0] : keys.get(0);
        this.orderFree = knowsKeys() && load.dependsOnKeyAlone();
        this.overlaps =
                loader.overlaps() && load.allowsOverlap() && keys.stream().allMatch(places -> places.length > 0);
        this.otherKeys = overlaps ? keys.stream().skip(1).toList() : List.of();
        this.counted = !load.counted().isEmpty();

        // A row that exists keeps what is not updated.
        this.required = load.placesOf(load.columns().subList(0, values.size()).stream()
                .filter(column -> !column.nullable()
                        && column.fill() != TableColumn.Fill.COUNTER
                        && (load.key().isEmpty() || load.updated().contains(column)))
                .toList());
        this.load = load;
        this.loader = loader;
        this.identity = load.identity();
        this.header = header;
        this.mapping = mapping;
        this.sources = mapping.sources().stream().mapToInt(Integer::intValue).toArray();
        this.values = values.toArray(ColumnConverter[]::new);
        this.cells = supplied().cells().stream().mapToInt(Integer::intValue).toArray();
        this.lateSize = cells.length + sources.length - values.size();
        this.inOrder = lateSize == 0
                && Arrays.equals(sources, IntStream.range(0, header.size()).toArray());
        this.allKeyPlaces = Stream.concat(keys.stream(), Stream.of(load.placesOf(load.key())))
                .flatMapToInt(IntStream::of)
                .distinct()
                .toArray();
        this.lateValues = lateColumns().stream()
                .map(column -> new ColumnConverter(
                        load.dialect().types(),
                        column,
                        load.key().contains(column),
                        type -> Values.converter(type, column.name())))
                .toArray(ColumnConverter[]::new);
        this.constants = new Object[sources.length];
        supplied().constants().forEach((column, value) -> {
            int place = load.columns().indexOf(column);
            try {
                constants[place] = values.get(place).of(value.orElse(null));
            } catch (RejectedItemException e) {
                throw new DataflowException(
                        "A constant does not fit the table '%s'. %s".formatted(load.table(), e.getMessage()), e);
            }
        });
    }

    public SuppliedColumns supplied() {
        return mapping.supplied();
    }

    public LoadPlan load() {
        return load;
    }

    /** As {@link LoadPlan#identity}. */
    public Optional<List<TableColumn>> identity() {
        return identity;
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

    /** Whether the database gives the rows ids. */
    public boolean isCounted() {
        return counted;
    }

    /** Whether it {@link LoadPlan#allowsOverlap allows overlap}, and the rows have hashes of all their keys. */
    public boolean overlaps() {
        return overlaps;
    }

    /** Whether null would be wrong for one of the row's gaps: it would clear a stored value, or displace a default. */
    boolean mustLeaveOutGaps(Row row) {
        boolean must = false;
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] >= 0 && !row.has(sources[i])) {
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
        EncodedRow encoded = inOrder ? EncodedRow.of(row) : null;
        byte[] packed = encoded == null ? null : loader.packedAlready(encoded);
        @Nullable Object[] typed = packed == null ? valuesOf(row) : keysOf(row);
        if (packed == null) {
            loader.pack(typed, 0, values.length, packing);
            packed = packing.take();
        }
        TypedRow result =
                new TypedRow(this, kept, typed, lateSize == 0 ? null : cellsOf(row), packed, hashOf(typed, keyPlaces));
        if (!otherKeys.isEmpty()) {
            result.otherKeys = otherHashes(typed);
        }
        return result;
    }

    /** As {@link #valuesOf}, with null for what is part of no key. */
    private @Nullable Object[] keysOf(Row row) {
        @Nullable Object[] typed = new Object[sources.length];
        for (int place : allKeyPlaces) {
            typed[place] = valueOf(row, place);
        }
        return typed;
    }

    private static long hashOf(@Nullable Object[] typed, int[] places) {
        long hash = 0;
        for (int place : places) {
            Object value = typed[place];
            hash = hash * 1_000_000_007
                    + (value instanceof Long whole
                            ? whole
                            : value instanceof String text ? KeyHashes.of(text) : Objects.hashCode(value));
        }
        return hash;
    }

    /** A key with a null meets no other. */
    private long[] otherHashes(@Nullable Object[] typed) {
        long[] hashes = new long[otherKeys.size()];
        int count = 0;
        for (int key = 0; key < hashes.length; key++) {
            boolean whole = true;
            for (int place : otherKeys.get(key)) {
                whole &= typed[place] != null;
            }
            if (whole) {
                hashes[count++] = hashOf(typed, otherKeys.get(key)) + ((long) key << 56);
            }
        }
        return count == hashes.length ? hashes : Arrays.copyOf(hashes, count);
    }

    private @Nullable Object[] cellsOf(Row row) {
        @Nullable Object[] late = new Object[lateSize];
        for (int i = 0; i < cells.length; i++) {
            late[i] = cells[i] < 0 ? null : row.get(cells[i]);
        }
        return late;
    }

    /** The columns whose values are set only when the row's batch is written. They are the load's last. */
    public List<TableColumn> lateColumns() {
        return load.columns().subList(values.length, sources.length);
    }

    /**
     * A late value in the form in which its column takes it.
     *
     * @throws RejectedItemException if it does not fit
     */
    public @Nullable Object fit(int place, @Nullable Object value) {
        TableColumn column = load.columns().get(place);
        if (value == null
                && !column.nullable()
                && load.key().isEmpty()
                && !load.table().has(TableDefinition.Trait.TRIGGERS)) {
            throw column.unfit("", "is needed");
        }
        return lateValues[place - values.length].of(value);
    }

    public boolean isLate(int place) {
        return place >= values.length;
    }

    /** Where a row's {@link TypedRow#late} values hold that of the load's column at this place. */
    public int lateIndex(int place) {
        return cells.length + place - values.length;
    }

    /** A row's values with the late ones among them. */
    public @Nullable Object[] withLate(@Nullable Object[] early, @Nullable Object @Nullable [] late) {
        if (late == null) {
            return early;
        }
        @Nullable Object[] all = early.clone();
        System.arraycopy(late, cells.length, all, values.length, all.length - values.length);
        return all;
    }

    public void packLate(@Nullable Object[] late, CopyBuffer packing) {
        loader.pack(withLate(constants, late), values.length, sources.length, packing);
    }

    /** Null stands for each value that is set late. */
    public @Nullable Object[] valuesOf(Row row) {
        @Nullable Object[] typed = new Object[sources.length];
        for (int i = 0; i < values.length; i++) {
            typed[i] = sources[i] < 0 ? constants[i] : values[i].of(row.get(sources[i]));
        }
        return typed;
    }

    public @Nullable Object valueOf(Row row, int place) {
        int source = sources[place];
        EncodedRow encoded = EncodedRow.of(row);
        return source < 0
                ? constants[place]
                : values[place].of(encoded == null ? row.get(source) : encoded.get(source));
    }
}
