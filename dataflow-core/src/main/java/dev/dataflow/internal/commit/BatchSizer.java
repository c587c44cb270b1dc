package dev.dataflow.internal.commit;

import java.util.List;
import java.util.concurrent.TimeUnit;

/** How many items the next batch takes: as stated, or for writers of unknown speed as many as take half a second. */
final class BatchSizer {
    private static final int LARGEST = 10_000;
    private static final int GROWTH = 4;
    private static final long TARGET_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final int largest;
    private final boolean fitted;
    private volatile int current;

    /** @param stated 0 leaves it to the writers */
    BatchSizer(int stated, List<WriterPlan> writers, boolean overlapping) {
        int least = writers.isEmpty() ? LARGEST : Integer.MAX_VALUE;
        boolean unknown = false;
        for (WriterPlan writer : writers) {
            int asked = writer.traits().batchSize();
            least = Math.min(least, asked > 0 ? asked : LARGEST);
            unknown |= asked == 0;
        }
        // Three batches are then in memory, instead of two.
        largest = stated > 0 ? stated : overlapping ? least - least / 5 : least;
        fitted = stated == 0 && unknown;
        current = fitted ? 1 : largest;
    }

    /**
     * Whether a batch is to be cut. What no writer is given costs it no time.
     *
     * @param live how many of the items have been neither filtered nor rejected
     */
    boolean isFull(int items, int live) {
        return items >= largest || live >= current;
    }

    void took(int items, long nanos) {
        if (fitted && items > 0) {
            long fits = items * TARGET_NANOS / Math.max(1, nanos);
            current = (int) Math.max(1, Math.min(Math.min(fits, largest), (long) current * GROWTH));
        }
    }
}
