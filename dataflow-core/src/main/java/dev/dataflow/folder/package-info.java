/** Imports the files that others drop into a folder, each of them once. */
@NullMarked
package dev.dataflow.folder;

import org.jspecify.annotations.NullMarked;
