package dev.dataflow.elasticsearch;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One update, replacement or deletion of a document, for {@link Elasticsearch#send}. */
public record Operation(Kind kind, String index, String id, Map<String, ? extends @Nullable Object> fields) {

    /** What becomes of the document. */
    public enum Kind {
        /** Each of the fields gets its value, whole; other fields stay. A missing document is created. */
        UPDATE,
        /** The document has these fields and no others. */
        REPLACE,
        /** The document is gone, whether or not it was there. */
        DELETE
    }
}
