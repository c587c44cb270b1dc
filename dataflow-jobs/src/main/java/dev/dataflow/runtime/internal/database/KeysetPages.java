package dev.dataflow.runtime.internal.database;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Streams rows that are fetched a page at a time, each page after the key of the last row. */
public final class KeysetPages<T> extends Spliterators.AbstractSpliterator<T> {
    private final Function<@Nullable T, List<T>> pageAfter;
    private Iterator<T> page = Collections.emptyIterator();
    private @Nullable T last;

    private KeysetPages(Function<@Nullable T, List<T>> pageAfter) {
        super(Long.MAX_VALUE, ORDERED);
        this.pageAfter = pageAfter;
    }

    /** @param pageAfter is given the last row, or null for the first page */
    public static <T> Stream<T> after(Function<@Nullable T, List<T>> pageAfter) {
        return StreamSupport.stream(new KeysetPages<T>(pageAfter), false);
    }

    @Override
    public boolean tryAdvance(Consumer<? super T> action) {
        if (!page.hasNext()) {
            page = pageAfter.apply(last).iterator();
        }
        if (!page.hasNext()) {
            return false;
        }
        last = page.next();
        action.accept(last);
        return true;
    }
}
