/** What the file formats share: positions, headers, strict text and atomic output. */
@NullMarked
package dev.dataflow.file.internal;

import org.jspecify.annotations.NullMarked;
