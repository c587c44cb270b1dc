/** Serves the dashboard and its JSON API from the application's servlet container. */
@NullMarked
package dev.dataflow.dashboard.internal;

import org.jspecify.annotations.NullMarked;
