/** Declares and runs a dataflow: one reader, any number of steps, one or more writers. */
@NullMarked
package dev.dataflow;

import org.jspecify.annotations.NullMarked;
