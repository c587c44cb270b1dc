/** Other databases, through JDBC's own metadata. */
@NullMarked
package dev.dataflow.jdbc.internal.standard;

import org.jspecify.annotations.NullMarked;
