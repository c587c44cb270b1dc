/** The same jobs in Spring Batch, with its JDBC repository. */
@NullMarked
package dev.dataflow.benchmarks.springbatch;

import org.jspecify.annotations.NullMarked;
