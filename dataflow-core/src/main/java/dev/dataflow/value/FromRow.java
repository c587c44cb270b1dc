package dev.dataflow.value;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.internal.ColumnMatch;
import dev.dataflow.value.internal.RowMapper;
import java.util.List;

/**
 * Turns rows into records or beans, matching columns by {@link Names name} and typing them through {@link Values}. A
 * record component needs a column unless it has a {@link dev.dataflow.Default}, is an {@code Optional} or is marked
 * {@code Nullable}. A row that breaks the type's Jakarta constraints is rejected. For one thread at a time.
 *
 * @param <T> the record or bean; {@link Row} itself gives each row back as it is
 */
public interface FromRow<T> {
    static <T> FromRow<T> to(Class<T> type, RunContext context) {
        return RowMapper.of(type, ColumnMatch.Naming.NAMES, context);
    }

    /** For rows that may stem from a file: matches the components' {@link dev.dataflow.Title}s, unless their names fit better. */
    static <T> FromRow<T> byTitleOrName(Class<T> type, RunContext context) {
        return RowMapper.of(type, ColumnMatch.Naming.EITHER, context);
    }

    /** The names of the columns that this type can take; none for {@link Row}. */
    static List<String> columnsOf(Class<?> type) {
        return RowMapper.columnsOf(type);
    }

    /**
     * Gets ready for rows with this header. {@link #apply} does so itself; a reader calls it early, to fail before
     * anything is written. Columns that the type lacks are named in a notice once a row has a value in them.
     *
     * @throws DataflowException if a required column is missing, a column's spelling is ambiguous, or the first
     *     rows need a time zone that was not given
     */
    void prepare(Header next);

    T apply(Row row);
}
