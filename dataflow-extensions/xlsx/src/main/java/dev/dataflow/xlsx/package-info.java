/** Reads and writes the sheets of Excel workbooks, streaming. */
@NullMarked
package dev.dataflow.xlsx;

import org.jspecify.annotations.NullMarked;
