package dev.dataflow.internal.parts;

import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.Writer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Takes several writers through their life, so that each one that was prepared is finished or aborted exactly once. */
public final class PreparedWriters {
    private final List<? extends Writer<?>> writers;
    private final Deque<Writer<?>> open = new ArrayDeque<>();

    public PreparedWriters(List<? extends Writer<?>> writers) {
        this.writers = writers;
    }

    public List<String> columns() throws Exception {
        Set<String> columns = new LinkedHashSet<>();
        for (Writer<?> writer : writers) {
            columns.addAll(writer.columns());
        }
        return List.copyOf(columns);
    }

    /** The guarantees of these writers and of those inside them. The weakest alone would hide a conflict. */
    public Set<Guarantee> guarantees(RunContext context) throws Exception {
        Set<Guarantee> all = EnumSet.noneOf(Guarantee.class);
        for (Writer<?> writer : writers) {
            all.addAll(
                    writer instanceof CompositeWriter<?> composite
                            ? composite.guarantees(context)
                            : Set.of(writer.guarantee(context)));
        }
        return all;
    }

    public void prepare(RunContext context) throws Exception {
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

    public void finish() throws Exception {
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
    public void abort() throws Exception {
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
