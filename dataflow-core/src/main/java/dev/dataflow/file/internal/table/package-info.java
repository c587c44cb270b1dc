/** Finds the header, the rows, the totals and the footer in a table of cells. */
@NullMarked
package dev.dataflow.file.internal.table;

import org.jspecify.annotations.NullMarked;
