/** Reads and writes JSON arrays and JSON Lines, streaming. */
@NullMarked
package dev.dataflow.json;

import org.jspecify.annotations.NullMarked;
