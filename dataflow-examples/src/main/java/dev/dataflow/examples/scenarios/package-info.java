/** Three whole jobs as an application would write them, which exist only under the profile {@code scenarios}. */
@NullMarked
package dev.dataflow.examples.scenarios;

import org.jspecify.annotations.NullMarked;
