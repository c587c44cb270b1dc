package dev.dataflow.jdbc.internal;

import dev.dataflow.Batch;

/** Takes the rows that cannot be written. {@link Batch#reject} is one. */
@FunctionalInterface
public interface RowRejections {
    void reject(int index, String reason, Batch.Cause cause);
}
