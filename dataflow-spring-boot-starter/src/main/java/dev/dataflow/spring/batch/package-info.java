/** Lets Spring Batch's readers, processors and writers take part in a dataflow. */
@NullMarked
package dev.dataflow.spring.batch;

import org.jspecify.annotations.NullMarked;
