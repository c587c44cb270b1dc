package dev.dataflow.runtime.internal.database;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Rows that are fetched a page at a time, each page after the key of the last row. */
public final class KeysetPages<T> implements Iterator<T> {
    private final Function<@Nullable T, List<T>> pageAfter;
    private Iterator<T> page = Collections.emptyIterator();
    private @Nullable T last;
    private boolean ended;

    private KeysetPages(Function<@Nullable T, List<T>> pageAfter) {
        this.pageAfter = pageAfter;
    }

    /** @param pageAfter is given the last row, or null for the first page */
    public static <T> Stream<T> after(Function<@Nullable T, List<T>> pageAfter) {
        return StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(new KeysetPages<T>(pageAfter), Spliterator.ORDERED), false);
    }

    @Override
    public boolean hasNext() {
        if (!ended && !page.hasNext()) {
            page = pageAfter.apply(last).iterator();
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
        last = row;
        return row;
    }
}
