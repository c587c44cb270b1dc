package dev.dataflow.jdbc.internal.change;

import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.load.CopyBuffer;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import dev.dataflow.jdbc.internal.relation.KeptRows;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows of the gathering table from items that are one row each, without converting their values again. An item's own values are
 * packed on the job's thread, and the others when its batch is written.
 */
final class UsualRows {
    /** That of the items. */
    final RowLayout layout;

    private final RowLayout gathered;
    private final int early;
    private final int given;
    private final CopyBuffer converting = new CopyBuffer();
    private final CopyBuffer writing = new CopyBuffer();

    UsualRows(RowLayout layout, WorkTables work) {
        List<TableColumn> columns = KeptRows.given(layout);
        this.layout = layout;
        this.gathered = work.layoutWith(columns);
        this.early = layout.load().columns().size() - layout.lateColumns().size();
        this.given = columns.size();
    }

    TypedRow packed(TypedRow row) {
        @Nullable Object[] values = Arrays.copyOf(row.values(), given + WorkTables.OWN.size());
        gathered.loader().pack(values, 0, early, converting);
        byte[] packed = converting.take();
        return packed.length == 0 ? row : new TypedRow(layout, row.source, null, row.late, packed, 0);
    }

    /** @param own the values of {@link WorkTables#OWN} */
    TypedRow gathered(TypedRow row, @Nullable Object[] own) {
        int packed = row.packed.length == 0 ? 0 : early;
        @Nullable Object[] values = valuesFrom(packed, row, own);
        gathered.loader().pack(values, packed, values.length, writing.put(row.packed));
        return new TypedRow(
                gathered, () -> gathered.header.row(valuesFrom(0, row, own)), values, null, writing.take(), 0);
    }

    private @Nullable Object[] valuesFrom(int first, TypedRow row, @Nullable Object[] own) {
        @Nullable Object[] values = new Object[given + own.length];
        for (int i = first; i < given; i++) {
            values[i] = row.value(i);
        }
        System.arraycopy(own, 0, values, given, own.length);
        return values;
    }

    /** About how many bytes the row's values take. */
    long sizeOf(TypedRow row) {
        long size = row.packed.length;
        for (int i = size == 0 ? 0 : early; i < given; i++) {
            Object value = row.value(i);
            size += value instanceof String text
                    ? text.length()
                    : value instanceof byte[] bytes ? bytes.length : Long.BYTES;
        }
        return size;
    }
}
