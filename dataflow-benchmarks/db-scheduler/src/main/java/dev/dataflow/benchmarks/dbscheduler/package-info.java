/** Empty tasks in db-scheduler, with their history kept. */
@NullMarked
package dev.dataflow.benchmarks.dbscheduler;

import org.jspecify.annotations.NullMarked;
