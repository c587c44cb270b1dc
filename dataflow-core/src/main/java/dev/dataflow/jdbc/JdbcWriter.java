package dev.dataflow.jdbc;

import dev.dataflow.BatchWriter;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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

    /** Fills a column with the id of the parent whose column {@code by} holds the source's value. Its foreign key names the parent. */
    default JdbcWriter lookingUp(String column, String title, String by) {
        return lookingUp(Lookup.of(column).from(title).by(by));
    }

    /** Adds a lookup. A row with an empty code gets null, and one with an unknown code is rejected. */
    JdbcWriter lookingUp(Lookup lookup);

    /** Gives a column the same value in every row. */
    JdbcWriter setting(String column, @Nullable Object value);

    /**
     * Sets these columns only in rows that are new or have changed otherwise. One that holds dates or times gets the
     * database's clock; any other its {@link #setting constant}, or the source's value.
     */
    JdbcWriter touching(String... columns);

    /**
     * Writes each element of the item's list into a table that refers to this one. An item is written whole or not at all. An
     * upsert removes the children that the list lacks, unless the list is null.
     *
     * @param key the columns that tell one parent's children apart, so that those that stay keep their ids; by default those of a
     *     unique key that begins with the parent, if the elements have them
     */
    <T> JdbcWriter children(Function<T, ? extends @Nullable Iterable<?>> list, String table, String... key);

    /** As {@link #children(Function, String, String...)}, for the list with this name in a row, a map or a record. */
    JdbcWriter children(String list, String table, String... key);

    /** As {@link #children(Function, String, String...)}, with the table, key, lookups and children of another writer. */
    <T> JdbcWriter children(Function<T, ? extends @Nullable Iterable<?>> list, JdbcWriter child);

    /** As {@link #children(String, String, String...)}, with the table, key, lookups and children of another writer. */
    JdbcWriter children(String list, JdbcWriter child);

    /** For a writer of children: names the columns that refer to the parent, where no foreign key or more than one does. */
    JdbcWriter childOf(String... columns);

    /**
     * Writes all the items or none. They are gathered beside the table, and one transaction applies them once the source has been read to its
     * end and found sound. Each of the options below implies this.
     */
    JdbcWriter atomic();

    /** Keeps the old values for so long, to show and to undo. Zero keeps none, which is the default for all but a sync. */
    JdbcWriter keepingHistory(Duration period);

    /** Holds the changes back for a person to decide, if this guard trips. */
    JdbcWriter holdingIf(Guard guard);

    /** Fills the column with the value, and leaves all rows with another alone: they are not missing, and an item with the key of one is rejected. */
    JdbcWriter within(String column, @Nullable Object value);

    /** Says what becomes of the rows that the source lacks, and so makes an upsert a {@link Jdbc#sync}. */
    JdbcWriter whenMissing(Missing missing);

    /** Lets a sync go ahead without items. Its limit on removed rows still holds. */
    JdbcWriter allowingEmpty();

    /** Takes a time without an offset to be in this zone, where its column holds instants. */
    JdbcWriter inZone(ZoneId zone);

    /** Creates the table from the first items if it is missing, with the key as its primary key. */
    JdbcWriter creatingTable();

    /** Puts each item's first value into the table's first visible column, and so on, whatever their names. */
    JdbcWriter byPosition();

    /** Declares that no two items have the same key, so that their order does not matter and the job may be split. */
    JdbcWriter withUniqueKeys();
}
