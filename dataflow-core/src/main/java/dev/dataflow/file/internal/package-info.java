/** What all file formats share: globs, gzip, positions, strict decoding and atomic targets. */
@NullMarked
package dev.dataflow.file.internal;

import org.jspecify.annotations.NullMarked;
