/** Sends requests with retries, and reads their results page by page. */
@NullMarked
package dev.dataflow.http.internal;

import org.jspecify.annotations.NullMarked;
