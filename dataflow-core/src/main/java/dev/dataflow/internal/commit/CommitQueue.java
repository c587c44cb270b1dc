package dev.dataflow.internal.commit;

import dev.dataflow.DataflowException;
import dev.dataflow.Position;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.engine.RunThreads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has batches committed in order: in the background if the writers allow it, and then up to two at a time. */
public final class CommitQueue implements AutoCloseable {
    private final Committer committer;
    private final String reader;
    private final @Nullable RunThreads threads;

    private final Deque<BackgroundCommit> underWay = new ArrayDeque<>();

    public CommitQueue(Committer committer, String reader) {
        this.committer = committer;
        this.reader = reader;
        this.threads = committer.lanes() == 0 ? null : new RunThreads("writer", committer.lanes());
    }

    /** Returns once the batch is under way. There must be {@link #awaitRoom room} for it. */
    void add(PendingBatch batch) {
        if (threads == null) {
            commitNow(batch);
            return;
        }
        BackgroundCommit earlier = underWay.peek();
        List<Object> items = committer.lanes() == 1 ? List.of() : batch.itemsOf(batch.offeredTo(0));
        underWay.add(new BackgroundCommit(items, () -> committer.commit(batch, earlier), threads));
    }

    void commitNow(PendingBatch batch) {
        awaitAll();
        acknowledge(committer.commit(batch, null));
    }

    /** Takes note of the batches that have ended, without waiting for any. */
    void collect() {
        while (!underWay.isEmpty() && underWay.element().done.isDone()) {
            awaitAllBut(underWay.size() - 1);
        }
    }

    /** Lets the writer use the wait to read ahead for the batch that is next. */
    void awaitRoom(PendingBatch next) {
        if (!underWay.isEmpty() && !underWay.getLast().done.isDone()) {
            committer.readAhead(next);
        }
        awaitAllBut(Math.max(0, committer.lanes() - 1));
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
                position.committed();
            } catch (Exception e) {
                throw new DataflowException("'%s' failed after a commit: %s".formatted(reader, Faults.describe(e)), e);
            }
        }
    }

    boolean isFull(int items, int live) {
        return committer.batchSize.isFull(items, live);
    }

    @Override
    public void close() {
        if (threads != null) {
            threads.close();
        }
    }
}
