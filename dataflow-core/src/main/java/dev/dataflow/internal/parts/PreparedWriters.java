package dev.dataflow.internal.parts;

import dev.dataflow.RunContext;
import dev.dataflow.Writer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Takes several writers through their life, so that each one that was prepared is finished or aborted exactly once. */
public class PreparedWriters {
    private final List<? extends Writer<?>> writers;
    private final Deque<Prepared> open = new ArrayDeque<>();

    private record Prepared(Writer<?> writer, PartLock lock) {}

    public PreparedWriters(List<? extends Writer<?>> writers) {
        this.writers = writers;
    }

    public void prepare(RunContext context) throws Exception {
        try {
            for (Writer<?> writer : writers) {
                PartLock lock = new PartLock();
                lock.acquire(writer, () -> writer.prepare(context));
                open.add(new Prepared(writer, lock));
            }
        } catch (Throwable failure) {
            abortAfter(failure);
            throw failure;
        }
    }

    public void finish() throws Exception {
        endEach(Writer::finish);
    }

    /** Aborts those that are still open, all of them even if one throws. */
    public void abort() throws Exception {
        endEach(Writer::abort);
    }

    private interface Ending {
        void of(Writer<?> writer) throws Exception;
    }

    private void endEach(Ending ending) throws Exception {
        try {
            while (!open.isEmpty()) {
                Prepared next = open.remove();
                try (PartLock lock = next.lock) {
                    ending.of(next.writer);
                }
            }
        } catch (Throwable failure) {
            abortAfter(failure);
            throw failure;
        }
    }

    private void abortAfter(Throwable failure) {
        try {
            abort();
        } catch (Exception e) {
            failure.addSuppressed(e);
        }
    }
}
