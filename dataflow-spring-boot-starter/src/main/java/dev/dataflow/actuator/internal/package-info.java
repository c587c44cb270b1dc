/** Shows jobs, the queue and schedules to Micrometer and to Actuator's health. */
@NullMarked
package dev.dataflow.actuator.internal;

import org.jspecify.annotations.NullMarked;
