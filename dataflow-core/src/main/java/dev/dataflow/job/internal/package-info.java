/** Helpers that the job API shares with the command line and the starter; not for applications. */
@NullMarked
package dev.dataflow.job.internal;

import org.jspecify.annotations.NullMarked;
