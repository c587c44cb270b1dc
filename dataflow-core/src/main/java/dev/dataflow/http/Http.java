package dev.dataflow.http;

import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.http.internal.CallStep;
import dev.dataflow.http.internal.RequestSpec;
import dev.dataflow.http.internal.RetryingCaller;
import dev.dataflow.http.internal.results.HttpReader;
import dev.dataflow.http.internal.results.ResultsStep;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Readers, steps and writers that call an HTTP API.
 *
 * <p>The results of a call are the elements of the body's {@code result} or {@code results}, of a top-level array, or
 * of the {@link HttpOptions#withResultsAt stated path}; any other object is one result. Each is a {@link Row}, or a
 * record or bean made from it; one that is no object has the single column {@code result}.
 */
public final class Http {
    private Http() {}

    /** Reads the results of a GET. */
    public static Reader<Row> read(String url) {
        return read(url, Row.class, HttpOptions.defaults());
    }

    public static <T> Reader<T> read(String url, Class<T> type, HttpOptions options) {
        return read(Method.GET, Request.to(url), type, options);
    }

    /** Reads the results of a call and its further pages. It resumes, unless the call has effects. */
    public static <T> Reader<T> read(Method method, Request request, Class<T> type, HttpOptions options) {
        return new HttpReader<>(method, request, type, options);
    }

    /**
     * A step for {@code expand} that gives all the results of each item's call, fetching later pages as they are needed.
     * An empty body gives one row without columns.
     */
    public static <T, R> Step<T, Iterable<R>> results(
            Method method, Function<? super T, Request> request, Class<R> type, HttpOptions options) {
        return new ResultsStep<T, R, Iterable<R>>(method, request, type, options, (item, results) -> () -> results);
    }

    /** A step that joins each item with the one result of its call. None, or more than one, rejects the item. */
    public static <T, V, R> Step<T, R> lookUp(
            Method method,
            Function<? super T, Request> request,
            Class<V> type,
            BiFunction<? super T, ? super V, ? extends R> join,
            HttpOptions options) {
        return new ResultsStep<T, V, R>(method, request, type, options, (item, results) -> {
            if (!results.hasNext()) {
                throw new RejectedItemException("The call gave no result.");
            }
            V result = results.next();
            if (results.hasNext()) {
                results.close();
                throw new RejectedItemException("The call gave several results. To take all, use Http.results.");
            }
            return join.apply(item, result);
        });
    }

    /** A step that makes each item's call, ignores the answer's body and hands the item on. Unlike a writer, it scales. */
    public static <T> Step<T, T> send(Method method, Function<? super T, Request> request, HttpOptions options) {
        return new CallStep<T, T>(method, request, options) {
            @Override
            public T call(T item, RequestSpec made, RetryingCaller opened) {
                opened.call(made).close();
                return item;
            }
        };
    }

    /** A writer that makes each item's call, one at a time. */
    public static <T> Writer<T> write(Method method, Function<? super T, Request> request, HttpOptions options) {
        Step<T, T> send = send(method, request, options);
        return new Writer<>() {
            @Override
            public void prepare(RunContext context) throws Exception {
                send.open(context);
            }

            @Override
            public void write(T item) throws Exception {
                send.apply(item);
            }
        };
    }
}
