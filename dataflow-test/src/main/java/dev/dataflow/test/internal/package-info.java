/** The job, the journal and the parts that stand in for real ones in a test. */
@NullMarked
package dev.dataflow.test.internal;

import org.jspecify.annotations.NullMarked;
