package dev.dataflow.internal.commit;

import dev.dataflow.DataflowException;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.Writer;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.engine.DataflowPlan;
import dev.dataflow.internal.engine.RunThreads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Has batches committed in order: in the background if the writers allow it, and then up to two at a time. */
public final class CommitQueue implements AutoCloseable {
    private final Committer committer;
    private final Reader<?> reader;
    private final @Nullable BatchOverlap headStart;
    private final @Nullable RunThreads threads;
    private final int width;
    private final Deque<BackgroundCommit> underWay = new ArrayDeque<>();

    public CommitQueue(DataflowPlan plan, Committer committer) {
        this.committer = committer;
        this.reader = plan.reader();
        List<Writer<Object>> writers = plan.writers();
        boolean background = plan.writesInBackground();
        // A failure would leave twice as many effects unrecorded.
        Writer.Overlap<Object> overlap = background && writers.size() == 1 && !plan.hasEffects()
                ? writers.get(0).overlap()
                : null;
        this.headStart = overlap == null ? null : new BatchOverlap(overlap, committer);
        this.width = overlap == null ? 1 : 2;
        this.threads = background ? new RunThreads("writer", width) : null;
    }

    /** Returns once the batch is under way. */
    void add(PendingBatch lot) {
        if (threads == null) {
            commitNow(lot);
            return;
        }
        awaitRoom();
        BackgroundCommit earlier = underWay.peek();
        List<Object> items = headStart == null ? List.of() : lot.itemsOf(lot.offeredTo(0));
        Supplier<@Nullable Position> work =
                () -> earlier == null || headStart == null ? committer.commit(lot) : headStart.commit(lot, earlier);
        underWay.add(new BackgroundCommit(items, work, threads));
    }

    void commitNow(PendingBatch lot) {
        awaitAll();
        acknowledge(committer.commit(lot));
    }

    /** Takes note of the batches that have ended, without waiting for any. */
    void collect() {
        while (!underWay.isEmpty() && underWay.element().done.isDone()) {
            awaitAllBut(underWay.size() - 1);
        }
    }

    void awaitRoom() {
        awaitAllBut(width - 1);
    }

    public void awaitAll() {
        awaitAllBut(0);
    }

    /** A batch that failed stays first in line, so that none after it is ever committed. */
    private void awaitAllBut(int count) {
        while (underWay.size() > count) {
            Position position = underWay.element().await();
            underWay.remove();
            acknowledge(position);
        }
    }

    private void acknowledge(@Nullable Position position) {
        if (position != null) {
            try {
                reader.committed(position);
            } catch (Exception e) {
                throw new DataflowException(
                        "'%s' failed after a commit: %s".formatted(reader.name(), Faults.describe(e)), e);
            }
        }
    }

    int batchSize() {
        return committer.batchSize();
    }

    @Override
    public void close() {
        if (threads != null) {
            threads.close();
        }
    }
}
