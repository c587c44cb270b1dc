/** Names a file for each value of a column, and keeps the rows of each until it is written. */
@NullMarked
package dev.dataflow.file.internal.split;

import org.jspecify.annotations.NullMarked;
