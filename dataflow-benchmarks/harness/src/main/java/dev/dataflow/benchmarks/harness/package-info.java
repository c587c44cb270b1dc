/** Generates the data, runs the contestants in turns, checks their results and prints the tables. */
@NullMarked
package dev.dataflow.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
