/** Finds a table's stored rows by their keys, and compares them with those that are to be written. */
@NullMarked
package dev.dataflow.jdbc.internal.keys;

import org.jspecify.annotations.NullMarked;
