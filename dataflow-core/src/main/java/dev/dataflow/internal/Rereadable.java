package dev.dataflow.internal;

import dev.dataflow.Reader;
import dev.dataflow.Row;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A reader that may be able to give its items a second time, and then fails if they are no longer the same.
 *
 * @param <T> the type of the items
 */
public interface Rereadable<T> extends Reader<T> {
    /**
     * Another reader of this open one's whole source, or null if that can be read only once.
     *
     * @param likeLast says of each row whether the item of the row before will do for it, which saves converting it
     */
    @Nullable
    Reader<T> reread(Predicate<Row> likeLast);
}
