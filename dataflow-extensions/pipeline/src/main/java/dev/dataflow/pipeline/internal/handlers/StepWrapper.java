package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.handler.Item;
import dev.dataflow.pipeline.internal.PlaceholderScope;
import org.jspecify.annotations.Nullable;

/** A step that calls another on its own terms, and has that one's life and traits. */
record StepWrapper<R>(Step<?, ?> inner, PlaceholderScope scope, Step<Item, R> call) implements Step<Item, R> {
    @Override
    public @Nullable R apply(Item item) throws Exception {
        return call.apply(item);
    }

    @Override
    public void open(RunContext context) throws Exception {
        inner.open(scope.opened(context));
    }

    @Override
    public void close() throws Exception {
        inner.close();
    }

    @Override
    public boolean keepsState() {
        return inner.keepsState();
    }

    @Override
    public boolean hasEffects() {
        return inner.hasEffects();
    }
}
