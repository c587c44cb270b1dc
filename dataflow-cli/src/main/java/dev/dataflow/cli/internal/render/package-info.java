/** Shows jobs, schedules and progress as text. */
@NullMarked
package dev.dataflow.cli.internal.render;

import org.jspecify.annotations.NullMarked;
