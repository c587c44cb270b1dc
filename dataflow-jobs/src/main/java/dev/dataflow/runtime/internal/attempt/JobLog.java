package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.job.LogLine;
import dev.dataflow.runtime.StoredText;
import dev.dataflow.runtime.internal.store.LogStore;
import dev.dataflow.runtime.internal.store.LogStore.Entry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The lines of one attempt that have yet to be stored. However much is logged, it holds only what the store keeps. */
public final class JobLog {
    private final AttemptSecrets secrets;
    private final List<Entry> unstored = new ArrayList<>();
    private final Lock storing = new ReentrantLock();
    private long count;
    private boolean closed;

    JobLog(AttemptSecrets secrets) {
        this.secrets = secrets;
    }

    void add(String level, String message) {
        LogLine line = new LogLine(Instant.now(), level, StoredText.storable(secrets.hide(message)));
        synchronized (this) {
            unstored.add(new Entry(count++, line));
            if (unstored.size() > 3 * LogStore.KEPT) {
                dropMiddle();
            }
        }
    }

    private void dropMiddle() {
        unstored.removeIf(entry -> entry.seq() >= LogStore.KEPT && entry.seq() < count - LogStore.KEPT);
    }

    /** Forgets lines that have been committed. */
    synchronized void stored(List<Entry> lines) {
        if (!lines.isEmpty()) {
            long last = lines.get(lines.size() - 1).seq();
            unstored.removeIf(entry -> entry.seq() <= last);
        }
    }

    synchronized boolean isStored() {
        return unstored.isEmpty();
    }

    /** Hands the new lines on, if there are any, and forgets them unless that throws. */
    public void flush(Consumer<List<Entry>> store) {
        storing.lock();
        try {
            List<Entry> lines = closed ? List.of() : unstored();
            if (!lines.isEmpty()) {
                store.accept(lines);
                stored(lines);
            }
        } finally {
            storing.unlock();
        }
    }

    /** The last lines, for the transaction that ends the attempt. Nothing is flushed after this. */
    public List<Entry> close() {
        storing.lock();
        return closeAndUnlock();
    }

    /** As {@link #close}, but null during a flush, which on SQLite may be waiting for the caller's own transaction. */
    @Nullable
    List<Entry> tryClose() {
        return storing.tryLock() ? closeAndUnlock() : null;
    }

    private List<Entry> closeAndUnlock() {
        closed = true;
        storing.unlock();
        return unstored();
    }

    private synchronized List<Entry> unstored() {
        dropMiddle();
        return List.copyOf(unstored);
    }
}
