package dev.dataflow;

import dev.dataflow.internal.group.ColumnKey;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which {@link DataflowBuilder#groupBy group} a line belongs to. It may be called more than once for a line, and must change nothing.
 * It is never serialized: being {@code Serializable} lets the engine see that it is a record's accessor, and so check a file faster.
 *
 * @param <T> the type of the lines
 */
@FunctionalInterface
public interface GroupKey<T> extends Serializable {
    /** A value, or a list or record of several. Null, blank text or an exception makes the line a bad one. */
    @Nullable
    Object of(T line) throws Exception;

    /** The values in these columns of a row or a map, or these components of a record, whatever their case, spaces and underscores. */
    static GroupKey<Object> columns(List<String> names) {
        return new ColumnKey(names);
    }
}
