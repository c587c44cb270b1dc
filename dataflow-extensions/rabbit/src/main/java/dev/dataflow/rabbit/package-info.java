/** Reads and writes RabbitMQ queues. */
@NullMarked
package dev.dataflow.rabbit;

import org.jspecify.annotations.NullMarked;
