/** Picks a reader or a writer by a file's ending. */
@NullMarked
package dev.dataflow.format;

import org.jspecify.annotations.NullMarked;
