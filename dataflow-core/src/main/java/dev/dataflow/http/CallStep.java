package dev.dataflow.http;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A step that makes a call for each item. Safe to use from many threads. */
abstract class CallStep<T, R> implements Step<T, R> {
    private final Method method;
    private final Function<? super T, Request> requests;
    private final HttpOptions options;
    private volatile @Nullable Caller caller;

    CallStep(Method method, Function<? super T, Request> requests, HttpOptions options) {
        this.method = method;
        this.requests = requests;
        this.options = options;
    }

    abstract R call(T item, Request request, Caller opened);

    @Override
    public void open(RunContext context) {
        caller = new Caller(method, options, context);
    }

    @Override
    public final R apply(T item) {
        Caller opened = caller;
        if (opened == null) {
            throw new DataflowException(
                    "The HTTP step was not opened. A step that wraps it must pass on open, close and hasEffects.");
        }
        return call(item, requests.apply(item), opened);
    }

    @Override
    public final boolean hasEffects() {
        return options.hasEffects(method);
    }
}
