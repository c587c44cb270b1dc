package dev.dataflow;

import dev.dataflow.internal.parts.PartLock;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A base for a reader that wraps another, and is like that one in all that it does not override.
 *
 * @param <S> the type of the inner reader's items
 * @param <T> the type of this reader's items
 */
public abstract class ForwardingReader<S, T> implements Reader<T> {
    private final Reader<S> inner;
    private final PartLock lock = new PartLock();

    protected ForwardingReader(Reader<S> inner) {
        this.inner = inner;
    }

    /**
     * Makes this reader's item of the inner reader's, when it is read and when it is replayed.
     *
     * @throws RejectedItemException to reject it
     */
    protected abstract T convert(S item) throws Exception;

    @Override
    public ReaderTraits<T> traits() {
        ReaderTraits<S> traits = inner.traits();
        return traits.withRestorer(
                traits.restorer() == null ? null : (input, context) -> convert(traits.restore(input, context)));
    }

    @Override
    public void open(RunContext context) throws Exception {
        lock.acquire(inner);
        inner.open(context);
    }

    @Override
    public boolean ready() throws Exception {
        return inner.ready();
    }

    @Override
    public @Nullable T read() throws Exception {
        S item = inner.read();
        return item == null ? null : convert(item);
    }

    @Override
    public Origin origin() {
        return inner.origin();
    }

    @Override
    public @Nullable Position position() {
        return inner.position();
    }

    @Override
    public void finish() throws Exception {
        inner.finish();
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            if (!lock.wasRefused()) {
                inner.close();
            }
        }
    }
}
