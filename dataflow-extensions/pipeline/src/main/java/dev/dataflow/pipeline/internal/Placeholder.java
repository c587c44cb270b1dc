package dev.dataflow.pipeline.internal;

import dev.dataflow.handler.Item;
import org.jspecify.annotations.Nullable;

/** A {@code {{ placeholder }}} in a pipeline's file, whose value is looked up for each item. */
@FunctionalInterface
public interface Placeholder {
    /** @throws dev.dataflow.RejectedItemException if the item lacks it */
    @Nullable
    Object valueIn(Item item);
}
