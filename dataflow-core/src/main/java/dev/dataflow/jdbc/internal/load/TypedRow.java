package dev.dataflow.jdbc.internal.load;

import dev.dataflow.Row;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One item with its values converted for the table's columns, and encoded for the bulk load if there is one. */
public final class TypedRow {
    // Transient, so that the engine does not weigh what all the rows share.
    public final transient RowLayout layout;

    /** The row as a bulk load takes it; empty if the loader has none. */
    public final byte[] packed;

    /** Equal for rows that the database takes for the same, if the layout {@link RowLayout#knowsKeys knows that}. */
    final long keyHash;

    /** Kept for its values, and in case the table is altered before the row is written. The engine holds and weighs it already, as a rule. */
    public final transient Supplier<Row> source;

    private final @Nullable Object @Nullable [] values;

    /** The source's cells that its lookups go by, and then the values that are {@link RowLayout#lateColumns set late}. */
    public final @Nullable Object @Nullable [] late;

    /** The hashes of its further keys, if it has any and may be written beside other rows. */
    public long @Nullable [] otherKeys;

    /** What the database has generated for it, where that was asked for. */
    public transient @Nullable RowKey generated;

    /** This row with its ids, if they were all found before its batch's turn. */
    public transient @Nullable TypedRow lookedUp;

    private boolean complete;

    /** A row that is packed seldom needs its values, and the collector's work grows with all that a batch holds. */
    public TypedRow(
            RowLayout layout,
            Supplier<Row> source,
            @Nullable Object @Nullable [] values,
            @Nullable Object @Nullable [] late,
            byte[] packed,
            long keyHash) {
        this.layout = layout;
        this.packed = packed;
        this.keyHash = keyHash;
        this.values = packed.length == 0 ? values : null;
        this.late = late;
        this.source = source;
    }

    /** This row with other late values. It is packed only up to them. */
    public TypedRow withLate(@Nullable Object[] others) {
        return new TypedRow(layout, source, values, others, packed, keyHash);
    }

    /** This row with all its late values, and packed whole. */
    public TypedRow completed(@Nullable Object[] all, CopyBuffer packing) {
        layout.packLate(all, packing.put(packed));
        TypedRow whole = new TypedRow(layout, source, values, all, packing.take(), keyHash);
        whole.complete = true;
        return whole;
    }

    /** Whether it has late values, and has yet to be {@link #completed} with them. */
    public boolean isIncomplete() {
        return late != null && !complete;
    }

    /** One for each of the load's columns. */
    public @Nullable Object[] values() {
        return layout.withLate(values != null ? values : layout.valuesOf(source.get()), late);
    }

    /** The values for these of the load's columns. */
    public RowKey valuesOf(List<TableColumn> columns) {
        @Nullable Object[] some = new Object[columns.size()];
        for (int i = 0; i < some.length; i++) {
            some[i] = value(layout.load().columns().indexOf(columns.get(i)));
        }
        return new RowKey(some);
    }

    /** The value for the load's column at this index. */
    public @Nullable Object value(int place) {
        if (late != null && layout.isLate(place)) {
            return late[layout.lateIndex(place)];
        }
        return values != null ? values[place] : layout.valueOf(source.get(), place);
    }
}
