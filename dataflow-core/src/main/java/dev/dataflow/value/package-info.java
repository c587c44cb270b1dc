/** Turns text into typed values and back, and rows into records and back: once, for every connector. */
@NullMarked
package dev.dataflow.value;

import org.jspecify.annotations.NullMarked;
