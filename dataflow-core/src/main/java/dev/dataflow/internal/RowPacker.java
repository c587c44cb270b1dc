package dev.dataflow.internal;

import dev.dataflow.Header;
import dev.dataflow.Row;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Packs a row of short texts into one string, for as long as it is kept only in case it is rejected. The garbage collector copies
 * the rows of every waiting batch, and pays for each object. For one thread at a time.
 */
public final class RowPacker {
    /** Each text follows a character that is one more than its length, since a database may take no NUL; this stands for null. */
    private static final char NULL = 255;

    private final StringBuilder text = new StringBuilder();
    private @Nullable Row last;
    private @Nullable Supplier<Row> lastPacked;

    /** Gives an equal row on each call. A row that is packed twice running is kept once. */
    @SuppressWarnings("ReferenceEquality")
    public Supplier<Row> pack(Row row) {
        if (row != last || lastPacked == null) {
            last = row;
            lastPacked = EncodedRow.of(row) == null && append(row)
                    ? new PackedRow(row.header(), text.toString())
                    : () -> row;
        }
        return lastPacked;
    }

    private boolean append(Row row) {
        text.setLength(0);
        for (int i = 0; i < row.size(); i++) {
            if (row.get(i) instanceof String value && value.length() < NULL - 1) {
                text.append((char) (value.length() + 1)).append(value);
            } else if (row.get(i) == null) {
                text.append(NULL);
            } else {
                return false;
            }
        }
        return !row.hasGaps();
    }

    /** A row as one text. */
    public record PackedRow(Header header, String text) implements Supplier<Row> {
        @Override
        public Row get() {
            @Nullable Object[] values = new Object[header.size()];
            for (int i = 0, at = 0; i < values.length; i++) {
                int length = text.charAt(at++) - 1;
                if (length != NULL - 1) {
                    values[i] = text.substring(at, at + length);
                    at += length;
                }
            }
            return header.row(values);
        }
    }
}
