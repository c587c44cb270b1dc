/** The copy from CSV to CSV in Easy Batch, on FastCSV. */
@NullMarked
package dev.dataflow.benchmarks.easybatch;

import org.jspecify.annotations.NullMarked;
