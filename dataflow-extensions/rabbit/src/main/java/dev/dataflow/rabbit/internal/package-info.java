/** Consumes and publishes messages, and wakes workers through the broker. */
@NullMarked
package dev.dataflow.rabbit.internal;

import org.jspecify.annotations.NullMarked;
