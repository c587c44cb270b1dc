package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.ForwardingStep;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.pipeline.internal.PlaceholderScope;
import org.jspecify.annotations.Nullable;

/** Adapts a step to a pipeline's items, and opens it with the pipeline's log. */
final class StepWrapper<T, R> extends ForwardingStep<T, R> {
    private final PlaceholderScope scope;
    private final Step<T, R> call;

    StepWrapper(Step<?, ?> inner, PlaceholderScope scope, Step<T, R> call) {
        super(inner);
        this.scope = scope;
        this.call = call;
    }

    @Override
    public @Nullable R apply(T item) throws Exception {
        return call.apply(item);
    }

    @Override
    public void open(RunContext context) throws Exception {
        super.open(scope.opened(context));
    }
}
