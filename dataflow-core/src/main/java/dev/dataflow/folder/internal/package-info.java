/** Claims, reads and archives a drop folder's files. */
@NullMarked
package dev.dataflow.folder.internal;

import org.jspecify.annotations.NullMarked;
