package dev.dataflow.jdbc;

import org.jspecify.annotations.Nullable;

/** One item, as values for the columns of its layout. */
final class TypedRow {
    // Transient, so that the engine does not weigh what all the rows share.
    final transient Layout layout;
    final @Nullable Object[] values;

    TypedRow(Layout layout, @Nullable Object[] values) {
        this.layout = layout;
        this.values = values;
    }
}
