package dev.dataflow.http.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.http.HttpOptions;
import dev.dataflow.http.Method;
import dev.dataflow.http.Request;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A step that makes a call for each item. Safe to use from many threads. */
public abstract class CallStep<T, R> implements Step<T, R> {
    private final Method method;
    private final Function<? super T, Request> requests;
    private final CallSettings options;
    private volatile @Nullable RetryingCaller caller;

    public CallStep(Method method, Function<? super T, Request> requests, HttpOptions options) {
        this.method = method;
        this.requests = requests;
        this.options = (CallSettings) options;
    }

    public abstract R call(T item, RequestSpec request, RetryingCaller opened);

    @Override
    public void open(RunContext context) {
        caller = new RetryingCaller(method, options, context);
    }

    @Override
    public final R apply(T item) {
        RetryingCaller opened = caller;
        if (opened == null) {
            throw new DataflowException(
                    "The HTTP step was not opened. A step that wraps it must pass on open, close and hasEffects.");
        }
        return call(item, (RequestSpec) requests.apply(item), opened);
    }

    @Override
    public final boolean hasEffects() {
        return options.hasEffects(method);
    }
}
