package dev.dataflow.jdbc;

import dev.dataflow.BatchWriter;
import java.time.ZoneId;
import java.util.Map;

/** Inserts or upserts items into a table. {@link Jdbc} makes one; each option gives a new writer. */
public interface JdbcWriter extends BatchWriter<Object> {
    /** Changes only these columns of an existing row; a new row still gets all. With none, changes all. */
    JdbcWriter updating(String... columns);

    /**
     * Fills each column that is a key of the map from the source's column with that title. Other columns still match by
     * name.
     */
    JdbcWriter columns(Map<String, String> titles);

    /** Passes over the source's columns with these titles; {@code "*"} stands for all that the table has no place for. */
    JdbcWriter ignoring(String... titles);

    /** Takes a time without an offset to be in this zone, where its column holds instants. */
    JdbcWriter inZone(ZoneId zone);

    /** Creates the table from the first items if it is missing, with the key as its primary key. */
    JdbcWriter creatingTable();

    /** Puts each item's first value into the table's first visible column, and so on, whatever their names. */
    JdbcWriter byPosition();

    /** Declares that no two items have the same key, so that their order does not matter and the job may be split. */
    JdbcWriter withUniqueKeys();
}
