/** Builds requests and sends them, with credentials and retries. */
@NullMarked
package dev.dataflow.http.internal;

import org.jspecify.annotations.NullMarked;
