package dev.dataflow;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Takes several writers through their life, so that each one that was prepared is finished or aborted exactly once. */
final class PreparedWriters {
    private final List<? extends Writer<?>> writers;
    private final Deque<Writer<?>> open = new ArrayDeque<>();

    PreparedWriters(List<? extends Writer<?>> writers) {
        this.writers = writers;
    }

    List<String> columns() throws Exception {
        Set<String> columns = new LinkedHashSet<>();
        for (Writer<?> writer : writers) {
            columns.addAll(writer.columns());
        }
        return List.copyOf(columns);
    }

    Guarantee guarantee(RunContext context) throws Exception {
        Guarantee weakest = writers.get(0).guarantee(context);
        for (Writer<?> writer : writers.subList(1, writers.size())) {
            weakest = weakest.and(writer.guarantee(context));
        }
        return weakest;
    }

    void prepare(RunContext context) throws Exception {
        try {
            for (Writer<?> writer : writers) {
                writer.prepare(context);
                open.add(writer);
            }
        } catch (Throwable failure) {
            abortAfter(failure);
            throw failure;
        }
    }

    void finish() throws Exception {
        try {
            while (!open.isEmpty()) {
                open.remove().finish();
            }
        } catch (Throwable failure) {
            abortAfter(failure);
            throw failure;
        }
    }

    /** Aborts those that are still open, all of them even if one throws. */
    void abort() throws Exception {
        try {
            while (!open.isEmpty()) {
                open.remove().abort();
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
