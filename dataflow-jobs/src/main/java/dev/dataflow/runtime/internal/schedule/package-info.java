/** Works out each schedule's slots, and creates the jobs of those that are due. */
@NullMarked
package dev.dataflow.runtime.internal.schedule;

import org.jspecify.annotations.NullMarked;
