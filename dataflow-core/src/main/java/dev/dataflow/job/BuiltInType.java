package dev.dataflow.job;

import dev.dataflow.DataflowType;

/**
 * A type that a library offers. As a bean, it is off until {@code dataflow.types.built-in} lists its name, and gives way to a type of the
 * application's with that name or alias.
 */
public record BuiltInType(DataflowType<?> type) {}
