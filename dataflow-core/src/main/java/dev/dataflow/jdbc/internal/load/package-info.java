/** Writes batches of converted rows into a table. */
@NullMarked
package dev.dataflow.jdbc.internal.load;

import org.jspecify.annotations.NullMarked;
