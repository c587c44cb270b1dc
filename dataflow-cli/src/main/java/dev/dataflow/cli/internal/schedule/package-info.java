/** The commands for schedules. */
@NullMarked
package dev.dataflow.cli.internal.schedule;

import org.jspecify.annotations.NullMarked;
