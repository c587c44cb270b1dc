/** Runs SQL on the rows of any readers, in a temporary SQLite file. */
@NullMarked
package dev.dataflow.staging;

import org.jspecify.annotations.NullMarked;
