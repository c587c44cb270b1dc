/** Builds, sends and checks bulk requests. */
@NullMarked
package dev.dataflow.elasticsearch.internal;

import org.jspecify.annotations.NullMarked;
