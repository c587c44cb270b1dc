package dev.dataflow.http.internal.results;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.FromRow;

/**
 * Turns an API's results into the user's records. Objects in JSON differ in their keys, so one that lacks a key is only
 * rejected.
 */
final class ResultMapper<T> {
    private final Class<T> type;
    private final FromRow<T> mapping;

    ResultMapper(Class<T> type, RunContext context) {
        this.type = type;
        this.mapping = FromRow.to(type, context);
    }

    T apply(Row row) {
        if (type == Row.class) {
            return type.cast(row);
        }
        synchronized (this) {
            try {
                return mapping.apply(row);
            } catch (DataflowException e) {
                throw new RejectedItemException(String.valueOf(e.getMessage()), e);
            }
        }
    }
}
