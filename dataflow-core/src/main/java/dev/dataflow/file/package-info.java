/** File sources, targets and options, and the interface that a file format implements. */
@NullMarked
package dev.dataflow.file;

import org.jspecify.annotations.NullMarked;
