package dev.dataflow.internal.engine;

import dev.dataflow.DataflowException;

/**
 * The limits that the user has set for a run: the size of a batch, the rejections allowed and the least number of items.
 *
 * @param batchSize the items in a batch; 0 leaves it to the writers
 */
public record RunLimits(int batchSize, long rejections, double rejectedShare, int rejectionsInARow, long minItems) {
    public static final RunLimits DEFAULTS = new RunLimits(0, Long.MAX_VALUE, 1, 100, 0);

    /** Items that are tried again may well all be rejected again. */
    static final RunLimits OF_RETRY = new RunLimits(0, Long.MAX_VALUE, 1, Integer.MAX_VALUE, 0);

    public RunLimits withBatchSize(int items) {
        requirePositive(items, "batch size");
        return new RunLimits(items, rejections, rejectedShare, rejectionsInARow, minItems);
    }

    public RunLimits withRejections(long count) {
        if (count < 0) {
            throw new IllegalArgumentException("The most rejections cannot be %d. Give 0 or more.".formatted(count));
        }
        return new RunLimits(batchSize, count, rejectedShare, rejectionsInARow, minItems);
    }

    public RunLimits withRejectedShare(double share) {
        if (!(share >= 0 && share <= 1)) {
            throw new IllegalArgumentException(
                    "The rejected share cannot be %s. Give 0 to 1, such as 0.05 for 5%%.".formatted(share));
        }
        return new RunLimits(batchSize, rejections, share, rejectionsInARow, minItems);
    }

    public RunLimits withRejectionsInARow(int count) {
        requirePositive(count, "number of rejections in a row");
        return new RunLimits(batchSize, rejections, rejectedShare, count, minItems);
    }

    public RunLimits withMinItems(long count) {
        requirePositive(count, "least number of items");
        return new RunLimits(batchSize, rejections, rejectedShare, rejectionsInARow, count);
    }

    /** Fails a whole run whose source was shorter than expected. */
    public void checkEnough(long read) {
        if (read < minItems) {
            throw new DataflowException(
                    "The source had %d items, but at least %d are expected. See whether it is missing, empty or cut short."
                            .formatted(read, minItems));
        }
    }

    public static void requirePositive(long value, String what) {
        if (value < 1) {
            throw new IllegalArgumentException("The %s cannot be %d. Give 1 or more.".formatted(what, value));
        }
    }
}
