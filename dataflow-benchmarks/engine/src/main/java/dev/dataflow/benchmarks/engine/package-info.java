/** The engine's cost for each item, by JMH. */
@NullMarked
package dev.dataflow.benchmarks.engine;

import org.jspecify.annotations.NullMarked;
