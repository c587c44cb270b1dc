/** Parses and writes a workbook's XML. */
@NullMarked
package dev.dataflow.xlsx.internal;

import org.jspecify.annotations.NullMarked;
