/** Runs one attempt of a job, with its journal, log and watermark. */
@NullMarked
package dev.dataflow.runtime.internal.attempt;

import org.jspecify.annotations.NullMarked;
