/** Says where a file's bytes come from and go to, and how to read and write them, for every format. */
@NullMarked
package dev.dataflow.file;

import org.jspecify.annotations.NullMarked;
