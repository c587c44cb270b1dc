/** The SQL for each table of the job store. */
@NullMarked
package dev.dataflow.runtime.internal.store;

import org.jspecify.annotations.NullMarked;
