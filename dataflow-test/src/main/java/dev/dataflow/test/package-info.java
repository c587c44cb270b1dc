/** Runs and crashes a dataflow in a test, and holds readers and writers to their contracts. */
@NullMarked
package dev.dataflow.test;

import org.jspecify.annotations.NullMarked;
