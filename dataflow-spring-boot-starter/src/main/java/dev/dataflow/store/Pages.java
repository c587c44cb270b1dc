package dev.dataflow.store;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Rows that are fetched a page at a time, each page after the key of the last row. */
public final class Pages<T> implements Iterator<T> {
    private final LongFunction<List<T>> pageAfter;
    private final ToLongFunction<T> keyOf;
    private Iterator<T> page = Collections.emptyIterator();
    private long lastKey;
    private boolean ended;

    private Pages(LongFunction<List<T>> pageAfter, ToLongFunction<T> keyOf) {
        this.pageAfter = pageAfter;
        this.keyOf = keyOf;
    }

    public static <T> Stream<T> of(LongFunction<List<T>> pageAfter, ToLongFunction<T> keyOf) {
        return StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(new Pages<>(pageAfter, keyOf), Spliterator.ORDERED), false);
    }

    @Override
    public boolean hasNext() {
        if (!ended && !page.hasNext()) {
            page = pageAfter.apply(lastKey).iterator();
            ended = !page.hasNext();
        }
        return !ended;
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        T row = page.next();
        lastKey = keyOf.applyAsLong(row);
        return row;
    }
}
