package dev.dataflow.jdbc.internal.load;

import dev.dataflow.Row;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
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

    /** A row that is packed seldom needs its values, and the collector's work grows with all that a batch holds. */
    public TypedRow(RowLayout layout, Supplier<Row> source, @Nullable Object[] values, byte[] packed, long keyHash) {
        this.layout = layout;
        this.packed = packed;
        this.keyHash = keyHash;
        this.values = packed.length == 0 ? values : null;
        this.source = source;
    }

    /** One for each of the load's columns. */
    @Nullable
    Object[] values() {
        return values != null ? values : layout.valuesOf(source.get());
    }

    /** The value for the load's column at this index. */
    @Nullable
    Object value(int place) {
        return values != null ? values[place] : layout.valueOf(source.get(), place);
    }
}
