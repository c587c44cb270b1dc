package dev.dataflow.jdbc.internal.load;

import dev.dataflow.Batch;
import dev.dataflow.RowCounts;

/** What became of a row that was given to a table. */
public enum RowFate {
    INSERTED,
    UPDATED,
    UNCHANGED,
    /** The table took it without an error, and did not store it. */
    DROPPED,
    REJECTED;

    /** Tells the batch what became of each of its items. */
    public static void report(RowFate[] fates, Batch<?> batch) {
        long[] counts = new long[values().length];
        for (int index = 0; index < fates.length; index++) {
            counts[fates[index].order()]++;
            if (fates[index] == DROPPED) {
                batch.filter(index);
            }
        }
        batch.count(new RowCounts(counts[INSERTED.order()], counts[UPDATED.order()], counts[UNCHANGED.order()], 0));
    }

    @SuppressWarnings("EnumOrdinal")
    private int order() {
        return ordinal();
    }

    public boolean isStored() {
        return this != DROPPED && this != REJECTED;
    }
}
