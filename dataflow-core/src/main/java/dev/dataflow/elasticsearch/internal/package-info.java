/** What the search index's writer shares with the shipper. */
@NullMarked
package dev.dataflow.elasticsearch.internal;

import org.jspecify.annotations.NullMarked;
