package dev.dataflow.jdbc.internal.history;

import dev.dataflow.RowChange;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says how many stored rows to read at once. Their size, with their children, is known only from those read before. */
public final class ChunkSize {
    private static final long BYTES = 4_000_000;
    private static final int BYTES_PER_VALUE = 64;
    private static final int FIRST = 20;
    private static final int GROWTH = 8;

    private final int most;
    private int rows = FIRST;

    public ChunkSize(int most) {
        this.most = most;
    }

    public int rows() {
        return rows;
    }

    /** @param read the maps that were read for that many rows */
    public void note(int count, Iterable<?> read) {
        if (count > 0) {
            rows = (int) Math.max(1, Math.min(Math.min(most, (long) GROWTH * rows), count * BYTES / weigh(read)));
        }
    }

    private static long weigh(@Nullable Object value) {
        long bytes = BYTES_PER_VALUE;
        if (value instanceof Iterable<?> parts) {
            for (Object part : parts) {
                bytes += weigh(part);
            }
        } else if (value instanceof Map<?, ?> row) {
            bytes += weigh(row.values());
        } else if (value instanceof RowChange change) {
            bytes += weigh(change.before()) + weigh(change.after());
        }
        return bytes + (value instanceof String text ? text.length() : value instanceof byte[] blob ? blob.length : 0);
    }
}
