/** An application with a user's own dataflow types: records and a Java step. */
@NullMarked
package dev.dataflow.benchmarks.own;

import org.jspecify.annotations.NullMarked;
