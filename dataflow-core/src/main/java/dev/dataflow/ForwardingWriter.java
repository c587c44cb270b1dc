package dev.dataflow;

import dev.dataflow.internal.parts.PreparedWriters;
import java.util.List;

/**
 * A base for a writer that wraps another, and is like that one in all that it does not override. Every item passes
 * through {@link #writeAll}. To give an item to two writers, add both to the dataflow instead: only then does the
 * engine know which of them has it after a failure.
 *
 * @param <T> the type of the items
 */
public abstract class ForwardingWriter<T> implements BatchWriter<T> {
    private final Writer<T> inner;
    private final PreparedWriters life;

    protected ForwardingWriter(Writer<T> inner) {
        this.inner = inner;
        this.life = new PreparedWriters(List.of(inner));
    }

    @Override
    public WriterTraits<T> traits() throws Exception {
        return inner.traits();
    }

    @Override
    public void prepare(RunContext context) throws Exception {
        life.prepare(context);
    }

    @Override
    public final void write(T item) throws Exception {
        BatchWriter.super.write(item);
    }

    @Override
    public void writeAll(Batch<? extends T> batch) throws Exception {
        inner.writeAll(batch);
    }

    @Override
    public void finish() throws Exception {
        life.finish();
    }

    @Override
    public void abort() throws Exception {
        life.abort();
    }
}
