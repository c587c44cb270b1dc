package dev.dataflow.jdbc;

import dev.dataflow.BatchWriter;
import java.time.ZoneId;
import java.util.Map;

/**
 * Replaces a table's content. The items are gathered in a staging table beside it; when the run has succeeded, one
 * transaction deletes the old rows and inserts the new. The table itself, with its indexes and grants, stays.
 *
 * <p>It refuses a partial run, and unless allowed a feed that is empty, has rejections, or is less than half the
 * table's size. {@link Jdbc#replace} makes one; each option gives a new writer.
 */
public interface ReplacingWriter extends BatchWriter<Object> {
    /** Lets a run without items empty the table. */
    ReplacingWriter allowingEmpty();

    /** Lets the table shrink to this share of its rows, from 0 to 1, in place of a half. */
    ReplacingWriter allowingShrinkTo(double share);

    /** Replaces the content even if items were rejected, whose rows are then missing. */
    ReplacingWriter allowingRejections();

    /** As {@link JdbcWriter#byPosition}. */
    ReplacingWriter byPosition();

    /** As {@link JdbcWriter#columns(Map)}. */
    ReplacingWriter columns(Map<String, String> titles);

    /** As {@link JdbcWriter#ignoring}. */
    ReplacingWriter ignoring(String... titles);

    /** As {@link JdbcWriter#inZone}. */
    ReplacingWriter inZone(ZoneId zone);
}
