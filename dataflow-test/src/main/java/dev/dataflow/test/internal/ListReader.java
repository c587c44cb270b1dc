package dev.dataflow.test.internal;

import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.RunContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a list, and resumes by the index. */
public final class ListReader<T> implements Reader<T> {
    private final List<? extends T> items;
    private int next;

    public ListReader(List<? extends T> items) {
        this.items = items;
    }

    @Override
    public void open(RunContext context) {
        next = context.resumeFrom().map(Integer::parseInt).orElse(0);
    }

    @Override
    public @Nullable T read() {
        return next < items.size() ? items.get(next++) : null;
    }

    @Override
    public Position position() {
        int reached = next;
        return () -> Integer.toString(reached);
    }
}
