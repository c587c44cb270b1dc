/** Gathers rows beside a table, compares them with it, and applies the changes in one transaction. */
@NullMarked
package dev.dataflow.jdbc.internal.change;

import org.jspecify.annotations.NullMarked;
