package dev.dataflow.pipeline;

import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.handler.Item;
import org.jspecify.annotations.Nullable;

/** A step that calls another on its own terms, and has that one's life and traits. */
record Around<R>(Step<?, ?> inner, Scope scope, Step<Item, R> call) implements Step<Item, R> {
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
