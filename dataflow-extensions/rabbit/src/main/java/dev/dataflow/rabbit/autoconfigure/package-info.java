/** Wires RabbitMQ, and reads its properties. */
@NullMarked
package dev.dataflow.rabbit.autoconfigure;

import org.jspecify.annotations.NullMarked;
