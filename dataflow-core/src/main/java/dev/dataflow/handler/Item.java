package dev.dataflow.handler;

import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An item of a YAML pipeline, as it goes from handler to handler: the latest result, and all those that led to it. It is immutable. */
public final class Item implements Serializable {
    private static final long serialVersionUID = 1L;

    /** What a source's templates are filled from, since it has no item yet. */
    public static final Item NONE = of(Map.of());

    private final @Nullable Item earlier;
    private final String handler;
    private final Object result;

    private Item(@Nullable Item earlier, String handler, Object result) {
        this.earlier = earlier;
        this.handler = handler;
        this.result = result;
    }

    /** An item that holds one result of a pipeline's source. */
    public static Item of(Object result) {
        return new Item(null, "", result);
    }

    /** This item with a result of the named handler: a row, a map, a record, a bean or a single value. */
    public Item with(String handlerName, Object itsResult) {
        return new Item(this, handlerName, itsResult);
    }

    /** The latest result. */
    @JsonValue
    public Object result() {
        return result;
    }

    /** The result of the pipeline's source. */
    public Object source() {
        return earlier == null ? result : earlier.source();
    }

    /** The result of a handler after the source; null if that let the item go on without one. */
    public @Nullable Object resultOf(String handlerName) {
        if (earlier == null) {
            return null;
        }
        return handler.equals(handlerName) ? result : earlier.resultOf(handlerName);
    }
}
