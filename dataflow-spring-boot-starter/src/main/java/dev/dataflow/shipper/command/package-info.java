/** The shipper's commands. */
@NullMarked
package dev.dataflow.shipper.command;

import org.jspecify.annotations.NullMarked;
