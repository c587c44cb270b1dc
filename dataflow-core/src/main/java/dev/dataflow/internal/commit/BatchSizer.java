package dev.dataflow.internal.commit;

import dev.dataflow.Writer;
import dev.dataflow.internal.engine.DataflowPlan;
import java.util.concurrent.TimeUnit;

/** How many items the next batch takes: as stated, or for writers of unknown speed as many as take half a second. */
final class BatchSizer {
    private static final int LARGEST = 10_000;
    private static final int GROWTH = 4;
    private static final long TARGET_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final int largest;
    private final boolean fitted;
    private volatile int current;

    BatchSizer(DataflowPlan plan) {
        int stated = plan.limits().batchSize();
        int least = Integer.MAX_VALUE;
        boolean unknown = false;
        for (Writer<?> writer : plan.writers()) {
            least = Math.min(least, writer.batchSize() > 0 ? writer.batchSize() : LARGEST);
            unknown |= writer.batchSize() == 0;
        }
        largest = stated > 0 ? stated : plan.writers().isEmpty() ? LARGEST : least;
        fitted = stated == 0 && unknown;

        current = fitted ? 1 : largest;
    }

    int current() {
        return current;
    }

    void took(int items, long nanos) {
        if (fitted && items > 0) {
            long fits = items * TARGET_NANOS / Math.max(1, nanos);
            current = (int) Math.max(1, Math.min(Math.min(fits, largest), (long) current * GROWTH));
        }
    }
}
