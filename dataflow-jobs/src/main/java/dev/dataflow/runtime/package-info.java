/** Runs stored jobs and schedules, and lets extensions add background work and tables to them. */
@NullMarked
package dev.dataflow.runtime;

import org.jspecify.annotations.NullMarked;
