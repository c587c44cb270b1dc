package dev.dataflow;

import dev.dataflow.internal.parts.PartLock;
import org.jspecify.annotations.Nullable;

/**
 * A base for a step that calls another, and is opened, closed and described as that one is.
 *
 * @param <T> the type that goes in
 * @param <R> the type that comes out
 */
public abstract class ForwardingStep<T, R> implements Step<T, R> {
    private final Step<?, ?> inner;
    private final PartLock lock = new PartLock();

    protected ForwardingStep(Step<?, ?> inner) {
        this.inner = inner;
    }

    @Override
    public void open(RunContext context) throws Exception {
        lock.acquire(inner, () -> inner.open(context));
    }

    @Override
    public void close() throws Exception {
        try (lock) {
            inner.close();
        }
    }

    @Override
    public boolean keepsState() {
        return inner.keepsState();
    }

    @Override
    public boolean hasEffects() {
        return inner.hasEffects();
    }

    @Override
    public @Nullable String name() {
        return inner.name();
    }
}
