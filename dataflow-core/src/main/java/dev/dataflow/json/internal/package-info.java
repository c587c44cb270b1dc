/** What the connectors that parse JSON share. */
@NullMarked
package dev.dataflow.json.internal;

import org.jspecify.annotations.NullMarked;
