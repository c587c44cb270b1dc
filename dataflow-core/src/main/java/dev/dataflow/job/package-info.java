/** What an application, the command line and the dashboard can ask about types, jobs, schedules and the schema. */
@NullMarked
package dev.dataflow.job;

import org.jspecify.annotations.NullMarked;
