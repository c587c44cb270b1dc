/** Writes documents to Elasticsearch and OpenSearch in bulk requests. */
@NullMarked
package dev.dataflow.elasticsearch;

import org.jspecify.annotations.NullMarked;
