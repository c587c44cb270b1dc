/** Finds types by name, and parses and describes their options. */
@NullMarked
package dev.dataflow.job.internal;

import org.jspecify.annotations.NullMarked;
