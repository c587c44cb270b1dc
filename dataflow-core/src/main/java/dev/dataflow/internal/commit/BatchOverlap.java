package dev.dataflow.internal.commit;

import dev.dataflow.Batch;
import dev.dataflow.Position;
import dev.dataflow.Writer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets a batch be written, in a transaction of its own, while the one before it still is. It commits only after that one.
 * If anything goes wrong it is rolled back and written in its turn, so a head start changes nothing but the time.
 */
final class BatchOverlap {
    /** The earlier batch may be waiting for this one's locks, by way of a third party, and no database can see that circle. */
    private static final long LEAST_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long MOST_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** A server may end a transaction that has been idle for longer than this. */
    private static final long HARMLESS_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private static final int LONGEST_PAUSE = 64;

    private final Writer.Overlap<Object> overlap;
    private final Committer committer;
    private int pause;
    private int toPass;

    BatchOverlap(Writer.Overlap<Object> overlap, Committer committer) {
        this.overlap = overlap;
        this.committer = committer;
    }

    @Nullable
    Position commit(PendingBatch lot, BackgroundCommit earlier) {
        if (!lot.offeredTo(0).isEmpty() && !earlier.done.isDone() && isWorthTrying()) {
            boolean committed = committer.commitIf(lot, (batch, transaction) -> write(batch, earlier, transaction));
            learn(committed);
            if (committed) {
                return committer.accepted();
            }
        }
        earlier.await();
        return committer.commit(lot);
    }

    private boolean write(Batch<Object> batch, BackgroundCommit earlier, BatchTransaction transaction) {
        long start = System.nanoTime();
        try {
            if (!overlap.write(batch, earlier.items())) {
                return false;
            }
            long written = System.nanoTime();
            earlier.done.get(
                    Math.min(LEAST_PATIENCE_NANOS + written - start, MOST_PATIENCE_NANOS), TimeUnit.NANOSECONDS);
            if (System.nanoTime() - written > HARMLESS_WAIT_NANOS) {
                transaction.requireAlive();
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (Exception e) {
            // A real fault comes again in the batch's turn, and is reported then.
            return false;
        }
    }

    private synchronized boolean isWorthTrying() {
        toPass = Math.max(-1, toPass - 1);
        return toPass < 0;
    }

    /** Each failure in a row doubles the number of batches that just wait for their turn. */
    private synchronized void learn(boolean committed) {
        pause = committed ? 0 : Math.min(LONGEST_PAUSE, Math.max(1, 2 * pause));
        toPass = pause;
    }
}
