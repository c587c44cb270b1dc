/** Connects to the job store's database, and migrates its schema. */
@NullMarked
package dev.dataflow.runtime.internal.database;

import org.jspecify.annotations.NullMarked;
