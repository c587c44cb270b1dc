/** What a database says about its tables and column types. */
@NullMarked
package dev.dataflow.jdbc.internal.catalog;

import org.jspecify.annotations.NullMarked;
