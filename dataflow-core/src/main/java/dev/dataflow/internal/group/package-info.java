/** Makes groups of neighbouring lines, and sees to it that none is stored half. */
@NullMarked
package dev.dataflow.internal.group;

import org.jspecify.annotations.NullMarked;
