/** Reads and writes database tables, each by the fastest way that its database has. */
@NullMarked
package dev.dataflow.jdbc;

import org.jspecify.annotations.NullMarked;
