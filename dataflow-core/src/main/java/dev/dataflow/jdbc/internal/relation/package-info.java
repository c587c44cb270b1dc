/** Writes rows that refer to others: looks up their parents, and writes their children. */
@NullMarked
package dev.dataflow.jdbc.internal.relation;

import org.jspecify.annotations.NullMarked;
