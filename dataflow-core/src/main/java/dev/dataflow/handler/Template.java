package dev.dataflow.handler;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Text with {@code {{ placeholders }}} in it. Filling it throws a {@link dev.dataflow.RejectedItemException} that names
 * the field if the item lacks one. Safe to use from any thread.
 */
public interface Template {
    /** The text around the placeholders, with each {@code ${NAME}} filled in: one piece more than there are values. */
    List<String> literals();

    /** The values of the placeholders, for a handler that encodes or binds them itself. */
    List<@Nullable Object> values(Item item);

    /** The text with each value pasted in as it is, and nothing for null. */
    String text(Item item);
}
