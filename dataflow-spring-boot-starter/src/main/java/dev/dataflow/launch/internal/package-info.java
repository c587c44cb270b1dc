/** Steps into a Spring Boot application's start to run a command. */
@NullMarked
package dev.dataflow.launch.internal;

import org.jspecify.annotations.NullMarked;
