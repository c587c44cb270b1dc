package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.ForwardingStep;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.handler.Item;
import dev.dataflow.pipeline.internal.PlaceholderScope;
import org.jspecify.annotations.Nullable;

/** Adapts a step to a pipeline's items, and opens it with the pipeline's log. */
final class StepWrapper<R> extends ForwardingStep<Item, R> {
    private final PlaceholderScope scope;
    private final Step<Item, R> call;

    StepWrapper(Step<?, ?> inner, PlaceholderScope scope, Step<Item, R> call) {
        super(inner);
        this.scope = scope;
        this.call = call;
    }

    @Override
    public @Nullable R apply(Item item) throws Exception {
        return call.apply(item);
    }

    @Override
    public void open(RunContext context) throws Exception {
        super.open(scope.opened(context));
    }
}
