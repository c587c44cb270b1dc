/** SQLite's catalog and types. */
@NullMarked
package dev.dataflow.jdbc.internal.sqlite;

import org.jspecify.annotations.NullMarked;
