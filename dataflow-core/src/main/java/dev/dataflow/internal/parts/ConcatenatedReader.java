package dev.dataflow.internal.parts;

import dev.dataflow.Reader;
import dev.dataflow.RunContext;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads several readers one after another. It cannot resume. */
public final class ConcatenatedReader<T> implements Reader<T> {
    private final List<Reader<T>> readers;
    private int current;

    public ConcatenatedReader(List<Reader<T>> readers) {
        this.readers = readers;
    }

    @Override
    public void open(RunContext context) throws Exception {
        for (Reader<T> reader : readers) {
            reader.open(context.fromStart());
        }
    }

    @Override
    public @Nullable T read() throws Exception {
        for (; current < readers.size(); current++) {
            T item = readers.get(current).read();
            if (item != null) {
                return item;
            }
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        for (Reader<T> reader : readers) {
            reader.close();
        }
    }
}
