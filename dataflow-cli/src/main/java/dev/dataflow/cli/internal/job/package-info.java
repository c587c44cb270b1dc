/** The commands that run, list and mend jobs. */
@NullMarked
package dev.dataflow.cli.internal.job;

import org.jspecify.annotations.NullMarked;
