package dev.dataflow.internal.commit;

import dev.dataflow.DataflowException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Lets a batch be written, in a transaction of its own, while the one before it still is. It commits only after that one.
 * If anything goes wrong it is rolled back and written in its turn, so overlapping changes nothing but the time.
 */
final class BatchOverlap {
    /** The earlier batch may be waiting for this one's locks, by way of a third party, and no database can see that circle. */
    private static final long LEAST_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long MOST_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** A server may end a transaction that has been idle for longer than this. */
    private static final long HARMLESS_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private static final int LONGEST_PAUSE = 64;

    private final BulkLoad.Overlap<Object> overlap;
    private int pause;
    private int toPass;

    /** Ends the transaction of a batch that must wait for its turn. */
    static final class OutOfTurn extends DataflowException {
        private static final long serialVersionUID = 1L;

        OutOfTurn() {
            super("The batch must wait for its turn.");
        }
    }

    BatchOverlap(BulkLoad.Overlap<Object> overlap) {
        this.overlap = overlap;
    }

    /** Writes a batch and returns once the earlier one has committed, or throws {@link OutOfTurn}. */
    WriterGroup.Sink beside(BackgroundCommit earlier) {
        return batch -> {
            if (!learn(write(batch, earlier))) {
                throw new OutOfTurn();
            }
        };
    }

    private boolean write(WriterBatch<Object> batch, BackgroundCommit earlier) {
        long start = System.nanoTime();
        BulkLoad.Earlier<Object> before = new BulkLoad.Earlier<>() {
            @Override
            public List<Object> items() {
                return earlier.items();
            }

            @Override
            public void awaitCommit() {
                try {
                    earlier.done.get(
                            Math.min(LEAST_PATIENCE_NANOS + System.nanoTime() - start, MOST_PATIENCE_NANOS),
                            TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new OutOfTurn();
                } catch (ExecutionException | TimeoutException e) {
                    throw new OutOfTurn();
                }
            }
        };
        try {
            if (!overlap.write(batch, before)) {
                return false;
            }
            long written = System.nanoTime();
            before.awaitCommit();
            if (System.nanoTime() - written > HARMLESS_WAIT_NANOS) {
                batch.transaction().requireAlive();
            }
            return overlap.mayCommit(batch);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (Exception e) {
            // A real fault comes again in the batch's turn, and is reported then.
            return false;
        }
    }

    synchronized boolean isWorthTrying(BackgroundCommit earlier) {
        if (earlier.done.isDone()) {
            return false;
        }
        toPass = Math.max(-1, toPass - 1);
        return toPass < 0;
    }

    /** Each failure in a row doubles the number of batches that just wait for their turn. */
    private synchronized boolean learn(boolean written) {
        pause = written ? 0 : Math.min(LONGEST_PAUSE, Math.max(1, 2 * pause));
        toPass = pause;
        return written;
    }
}
