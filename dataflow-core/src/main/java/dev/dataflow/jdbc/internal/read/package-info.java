/** Streams a table or a query in an order that can be resumed. */
@NullMarked
package dev.dataflow.jdbc.internal.read;

import org.jspecify.annotations.NullMarked;
