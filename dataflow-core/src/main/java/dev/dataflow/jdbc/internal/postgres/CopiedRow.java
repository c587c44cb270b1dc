package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.internal.EncodedRow;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row of a binary COPY. */
final class CopiedRow extends EncodedRow {
    final Form form;

    /** The number of its fields, and then those. */
    final byte[] bytes;

    /**
     * What the rows of one COPY share.
     *
     * @param columns those of the table that they are from; none for a query
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Form(PostgresBinary.Decoder[] decoders, List<TableColumn> columns) {
        Form(ColumnType[] types, boolean[] jsonb, List<TableColumn> columns) {
            this(
                    IntStream.range(0, types.length)
                            .mapToObj(i -> PostgresBinary.decoderOf(types[i], jsonb[i]))
                            .toArray(PostgresBinary.Decoder[]::new),
                    columns);
        }

        /** Whether every row is one that these columns hold unchanged, and take in the same form. */
        boolean fits(List<TableColumn> others) {
            return columns.size() == others.size()
                    && IntStream.range(0, others.size()).allMatch(i -> {
                        TableColumn own = columns.get(i);
                        TableColumn other = others.get(i);
                        return own.type() == other.type()
                                && own.size() == other.size()
                                && own.scale() == other.scale()
                                && own.definition()
                                        .baseName()
                                        .equals(other.definition().baseName());
                    });
        }
    }

    CopiedRow(Form form, byte[] bytes) {
        this.form = form;
        this.bytes = bytes;
    }

    @Override
    public @Nullable Object get(int index) {
        CopyMessage in = new CopyMessage(bytes).skip(Short.BYTES);
        for (int i = 0; i < index; i++) {
            in.skip(Math.max(0, in.getInt()));
        }
        return take(in, index);
    }

    @Override
    protected @Nullable Object[] decode() {
        CopyMessage in = new CopyMessage(bytes).skip(Short.BYTES);
        @Nullable Object[] values = new Object[form.decoders.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = take(in, i);
        }
        return values;
    }

    private @Nullable Object take(CopyMessage in, int column) {
        int length = in.getInt();
        return length < 0 ? null : form.decoders[column].get(in, length);
    }
}
