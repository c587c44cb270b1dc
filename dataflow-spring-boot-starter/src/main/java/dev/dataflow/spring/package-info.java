/** Lets Spring's resources, transactions and JPA take part in a dataflow. */
@NullMarked
package dev.dataflow.spring;

import org.jspecify.annotations.NullMarked;
