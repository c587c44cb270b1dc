/** Wakes workers through RabbitMQ, and reads and writes its queues. */
@NullMarked
package dev.dataflow.rabbit;

import org.jspecify.annotations.NullMarked;
