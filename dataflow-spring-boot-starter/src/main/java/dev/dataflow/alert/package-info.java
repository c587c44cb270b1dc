/** Tells someone that a job failed, rows were rejected or a schedule is overdue. */
@NullMarked
package dev.dataflow.alert;

import org.jspecify.annotations.NullMarked;
