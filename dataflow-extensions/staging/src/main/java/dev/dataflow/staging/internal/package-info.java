/** Fills and queries the temporary SQLite database. */
@NullMarked
package dev.dataflow.staging.internal;

import org.jspecify.annotations.NullMarked;
