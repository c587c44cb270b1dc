/** Matches a source's columns to a table's, and converts the values. */
@NullMarked
package dev.dataflow.jdbc.internal.mapping;

import org.jspecify.annotations.NullMarked;
