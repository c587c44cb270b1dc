package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.job.LogLine;
import dev.dataflow.runtime.StoredText;
import dev.dataflow.runtime.internal.store.LogStore;
import dev.dataflow.runtime.internal.store.LogStore.Entry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The lines of one attempt that have yet to be stored. However much is logged, it holds only what the store keeps. */
public final class JobLog {
    private final AttemptSecrets secrets;
    private final List<Entry> unstored = new ArrayList<>();
    private final Object storing = new Object();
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

    synchronized boolean isEmpty() {
        return count == 0;
    }

    /** Hands the new lines on, if there are any, and forgets them unless that throws. */
    public void flush(Consumer<List<Entry>> store) {
        synchronized (storing) {
            List<Entry> lines = closed ? List.of() : unstored();
            if (!lines.isEmpty()) {
                store.accept(lines);
                long last = lines.get(lines.size() - 1).seq();
                synchronized (this) {
                    unstored.removeIf(entry -> entry.seq() <= last);
                }
            }
        }
    }

    /** The last lines, for the transaction that ends the attempt. Nothing is flushed after this. */
    public List<Entry> close() {
        synchronized (storing) {
            closed = true;
            return unstored();
        }
    }

    private synchronized List<Entry> unstored() {
        dropMiddle();
        return List.copyOf(unstored);
    }
}
