package dev.dataflow.runtime.internal.database;

import java.util.List;
import java.util.Spliterator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Streams rows that are fetched a page at a time, each page after the key of the last row. */
public final class KeysetPages {
    private KeysetPages() {}

    /** @param pageAfter is given the last row, or null for the first page; not before the stream is read */
    public static <T> Stream<T> after(Function<@Nullable T, List<T>> pageAfter) {
        UnaryOperator<List<T>> next = page -> pageAfter.apply(page.get(page.size() - 1));
        Supplier<Spliterator<List<T>>> pages =
                () -> Stream.iterate(pageAfter.apply(null), page -> !page.isEmpty(), next)
                        .spliterator();
        return StreamSupport.stream(pages, Spliterator.ORDERED, false).flatMap(List::stream);
    }
}
