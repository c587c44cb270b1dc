/** PostgreSQL's catalog, types and COPY. */
@NullMarked
package dev.dataflow.jdbc.internal.postgres;

import org.jspecify.annotations.NullMarked;
