/** The catalog, types and LOAD DATA of MariaDB and MySQL. */
@NullMarked
package dev.dataflow.jdbc.internal.mysql;

import org.jspecify.annotations.NullMarked;
