/** Keeps jobs, schedules and all that belongs to them in the database; shared by the starter's packages, not an API. */
@NullMarked
package dev.dataflow.store;

import org.jspecify.annotations.NullMarked;
