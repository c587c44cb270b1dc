/** Queues an application's changes, and delivers them in batches to subscribers such as a search index. */
@NullMarked
package dev.dataflow.shipper;

import org.jspecify.annotations.NullMarked;
