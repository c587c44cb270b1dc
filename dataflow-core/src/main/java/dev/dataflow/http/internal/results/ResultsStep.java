package dev.dataflow.http.internal.results;

import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.http.HttpOptions;
import dev.dataflow.http.Method;
import dev.dataflow.http.Request;
import dev.dataflow.http.internal.CallStep;
import dev.dataflow.http.internal.RequestSpec;
import dev.dataflow.http.internal.RetryingCaller;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A step that calls an API for each item and hands on the results. It makes the first call at once, so that calls overlap
 * under a scale, and reads on as results are taken.
 */
public final class ResultsStep<T, V, R> extends CallStep<T, R> {
    private final Class<V> type;
    private final BiFunction<T, Taken, R> combine;
    private final ObjectRows rows = new ObjectRows();
    /** Those that hold an answer, which a run that fails or stops would leave open. */
    private final Set<PagedResults> unfinished = ConcurrentHashMap.newKeySet();

    private volatile @Nullable ResultMapper<V> typed;

    /** @param combine makes the step's result of the item and the results of its call */
    public ResultsStep(
            Method method,
            Function<? super T, Request> requests,
            Class<V> type,
            HttpOptions options,
            BiFunction<T, Taken, R> combine) {
        super(method, requests, options);
        this.type = type;
        this.combine = combine;
    }

    @Override
    public void open(RunContext context) {
        typed = new ResultMapper<>(type, context);
        super.open(context);
    }

    @Override
    public R call(T item, RequestSpec request, RetryingCaller opened) {
        PagedResults results = new PagedResults(opened, request, rows, /* ofItem= */ true);
        results.fetch();
        unfinished.add(results);
        return combine.apply(item, new Taken(results));
    }

    @Override
    public void close() {
        unfinished.forEach(PagedResults::close);
        unfinished.clear();
    }

    /** The results of one call, which can be gone through once. */
    public final class Taken implements Iterator<V> {
        private final PagedResults results;
        private @Nullable V ahead;

        Taken(PagedResults results) {
            this.results = results;
        }

        @Override
        public boolean hasNext() {
            try {
                Row row = ahead == null ? results.next() : null;
                if (row != null) {
                    results.checkKeys();
                    ahead = Objects.requireNonNull(typed).apply(row);
                }
                return ahead != null;
            } finally {
                if (ahead == null) {
                    close();
                }
            }
        }

        @Override
        public V next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            V next = Objects.requireNonNull(ahead);
            ahead = null;
            return next;
        }

        public void close() {
            results.close();
            unfinished.remove(results);
        }
    }
}
