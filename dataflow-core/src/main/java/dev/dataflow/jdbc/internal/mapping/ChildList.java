package dev.dataflow.jdbc.internal.mapping;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A list in an item, and the table for its elements.
 *
 * @param name that of the list's column; null if the function gives the list
 */
public record ChildList(@Nullable String name, @Nullable Function<Object, ?> function, TableOptions table) {}
