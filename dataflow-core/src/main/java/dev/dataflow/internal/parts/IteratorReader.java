package dev.dataflow.internal.parts;

import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.internal.engine.SourceStage;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads an iterator, and closes what it came from if that can be closed. */
public final class IteratorReader<T> implements Reader<T>, SourceStage.KnowsEnd {
    private final Supplier<Iterator<T>> opener;
    private final Object source;
    private Iterator<T> items = Collections.emptyIterator();

    public IteratorReader(Supplier<Iterator<T>> opener, Object source) {
        this.opener = opener;
        this.source = source;
    }

    @Override
    public void open(RunContext context) {
        items = opener.get();
    }

    @Override
    public @Nullable T read() {
        if (!items.hasNext()) {
            return null;
        }
        T item = items.next();
        if (item == null) {
            throw new RejectedItemException("The item is null.");
        }
        return item;
    }

    /** Any source but a collection might wait to find out. */
    @Override
    public boolean isExhausted() {
        return source instanceof Collection<?> && !items.hasNext();
    }

    @Override
    public void close() throws IOException {
        if (source instanceof AutoCloseable closeable) {
            try {
                closeable.close();
            } catch (Exception e) {
                throw new IOException(e);
            }
        }
    }
}
