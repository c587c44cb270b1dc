/** The record and the step that every contestant with a type of its own shares. */
@NullMarked
package dev.dataflow.benchmarks.orders;

import org.jspecify.annotations.NullMarked;
