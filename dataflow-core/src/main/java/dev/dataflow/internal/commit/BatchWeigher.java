package dev.dataflow.internal.commit;

import dev.dataflow.internal.engine.Outcome;

/** Estimates the memory that outcomes hold, so that batches are bounded in bytes. Small items are only sampled. */
public final class BatchWeigher {
    public static final long BATCH_BYTES = 4L << 20;

    private static final int SMALL = 2_048;
    private static final int FIRST_GAP = 16;
    private static final int WIDEST_GAP = 128;

    private long sampled;
    private int gap;
    private int untilSample;

    public long weigh(Outcome outcome) {
        if (!outcome.isLive() && !outcome.isRefused()) {
            return 0;
        }
        if (untilSample-- <= 0) {
            sample(outcome);
        }
        return Math.max(sampled, outcome.size);
    }

    @SuppressWarnings("ReferenceEquality")
    private void sample(Outcome outcome) {
        Object value = outcome.isLive() ? outcome.value() : null;
        sampled = SizeEstimator.weigh(value, 0);
        // The reader has said what it read, if it knows.
        if (outcome.size == 0 && value != outcome.read()) {
            sampled += SizeEstimator.weigh(outcome.read(), 0);
        }
        gap = sampled >= SMALL ? 0 : Math.min(WIDEST_GAP, gap + FIRST_GAP);
        untilSample = gap;
    }

    public static long weighAlone(Object item) {
        return SizeEstimator.weigh(item, 0);
    }
}
