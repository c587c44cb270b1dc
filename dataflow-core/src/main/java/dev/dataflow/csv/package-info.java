/** Reads and writes CSV and other delimited text. */
@NullMarked
package dev.dataflow.csv;

import org.jspecify.annotations.NullMarked;
