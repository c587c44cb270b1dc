/** Reads a whole file to tell its columns' types, and writes a record and a table that hold them. */
@NullMarked
package dev.dataflow.cli.internal.inspect;

import org.jspecify.annotations.NullMarked;
