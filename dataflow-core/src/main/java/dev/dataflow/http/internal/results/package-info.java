/** Reads the results out of an API's answers, page after page, and checks that none is missing. */
@NullMarked
package dev.dataflow.http.internal.results;

import org.jspecify.annotations.NullMarked;
