/** The shipper's commands. */
@NullMarked
package dev.dataflow.shipper.internal.command;

import org.jspecify.annotations.NullMarked;
