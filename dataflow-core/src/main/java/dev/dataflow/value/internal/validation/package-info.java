/** Enforces Jakarta constraints on records and beans. Only {@code ItemValidator} needs that API on the class path. */
@NullMarked
package dev.dataflow.value.internal.validation;

import org.jspecify.annotations.NullMarked;
