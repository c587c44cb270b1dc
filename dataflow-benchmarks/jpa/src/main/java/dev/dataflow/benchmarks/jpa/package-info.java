/** An application that loads entities through the JPA writer. */
@NullMarked
package dev.dataflow.benchmarks.jpa;

import org.jspecify.annotations.NullMarked;
