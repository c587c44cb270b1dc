package dev.dataflow.jdbc;

import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.RowChange;
import dev.dataflow.Step;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.change.ReplaceGuards;
import dev.dataflow.jdbc.internal.change.TableReplacer;
import dev.dataflow.jdbc.internal.history.ChangeReader;
import dev.dataflow.jdbc.internal.history.RowHistory;
import dev.dataflow.jdbc.internal.load.TableWriter;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.read.ReadSelection;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import dev.dataflow.jdbc.internal.relation.LookupStep;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Readers and writers for database tables.
 *
 * <p>A table is named as {@code table} or {@code schema.table}, in any case. The writers take rows, maps, records and
 * beans, match their columns to the table's by name, and give each value its column's type. A row that does not fit,
 * or that the database refuses, is rejected; the others are written.
 */
public final class Jdbc {
    private Jdbc() {}

    /** Reads a table or a view. One with a primary key is read in its order, and can resume. */
    public static JdbcReader<Row> read(DataSource dataSource, String table) {
        return JdbcReader.of(dataSource, ReadSelection.ofTable(TableName.parse(table)));
    }

    /** Reads a table or a view into records or beans. */
    public static <T> JdbcReader<T> read(DataSource dataSource, String table, Class<T> type) {
        return read(dataSource, table).as(type);
    }

    /** Reads a query, with a parameter for each {@code ?}. It can resume if it is {@link JdbcReader#orderedBy ordered}. */
    public static JdbcReader<Row> query(DataSource dataSource, String sql, @Nullable Object... parameters) {
        return JdbcReader.of(dataSource, ReadSelection.ofQuery(new SqlQuery(sql, parameters)));
    }

    /** Adds each item as a new row. */
    public static JdbcWriter insert(DataSource dataSource, String table) {
        return writer(dataSource, table, TableOptions.Mode.INSERT);
    }

    /**
     * Adds each item whose key is new, and updates the row of each other. The last of a repeated key wins, an unchanged
     * row is not rewritten, and columns that the items lack are left alone.
     *
     * @param key the columns of a primary key or unique constraint; by default the first one that the items have
     */
    public static JdbcWriter upsert(DataSource dataSource, String table, String... key) {
        return writer(dataSource, table, TableOptions.Mode.UPSERT, key);
    }

    /**
     * Adds each item whose key is new, and passes over the others, which count as written and unchanged.
     *
     * @param key as for {@link #upsert}
     */
    public static JdbcWriter insertIgnore(DataSource dataSource, String table, String... key) {
        return writer(dataSource, table, TableOptions.Mode.IGNORE, key);
    }

    /**
     * Makes the table's rows those of the source, in one transaction at the end of the run: an {@link #upsert} that also deletes the rows that the source
     * lacks. It keeps their history for 30 days. The run is held if the source is empty, or would remove more than a fifth of the rows and more than ten.
     *
     * @param key the columns of a primary key or unique constraint, or those that make one with the {@link JdbcWriter#within scope}
     */
    public static JdbcWriter sync(DataSource dataSource, String table, String... key) {
        return upsert(dataSource, table, key).whenMissing(Missing.delete());
    }

    /** Reads what a job that kept a history has changed in the table. It can resume. */
    public static Reader<RowChange> changes(DataSource dataSource, String table, long jobId) {
        return ChangeReader.ofJob(new DatabaseAccess(dataSource), TableName.parse(table), jobId);
    }

    /**
     * What jobs have changed in a row, newest first, as far as they keep a history.
     *
     * @param row values for some of its columns; for a deleted row, its primary key or the key of the job
     */
    public static List<RowChange> history(DataSource dataSource, String table, Map<String, ?> row) {
        return RowHistory.of(new DatabaseAccess(dataSource), TableName.parse(table), row);
    }

    /** Makes the items the table's whole content, in one transaction at the end of the run. */
    public static ReplacingWriter replace(DataSource dataSource, String table) {
        return new TableReplacer(
                new DatabaseAccess(dataSource), TableOptions.of(table, TableOptions.Mode.INSERT), ReplaceGuards.STRICT);
    }

    /**
     * A {@link dev.dataflow.DataflowBuilder#batchStep batch step} that gives each item as a row, with the lookup's columns
     * taken from the table that {@link Lookup#in} names. It sees what is committed there, and creates nothing.
     */
    public static <T> Step<List<T>, List<Row>> lookUp(DataSource dataSource, Lookup lookup) {
        return new LookupStep<>(new DatabaseAccess(dataSource), lookup);
    }

    /** Writes with the caller's own statements, in each batch's transaction, and rejects only the items that fail. */
    public static <T> TransactionalWriter<T> transactional(DataSource dataSource, SqlWrite<T> write) {
        return new TransactionalWriter<>(dataSource, write, false);
    }

    private static JdbcWriter writer(DataSource dataSource, String table, TableOptions.Mode mode, String... key) {
        return new TableWriter(
                new DatabaseAccess(dataSource), TableOptions.of(table, mode, key), /* uniqueKeys= */ false);
    }
}
