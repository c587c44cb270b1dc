package dev.dataflow.jdbc.internal;

import dev.dataflow.Batch;
import dev.dataflow.jdbc.internal.catalog.IdSequence;
import dev.dataflow.jdbc.internal.catalog.SideEffectCheck;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.jdbc.internal.keys.KeyConditions;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.BatchLoader;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.jdbc.internal.load.TwoStepUpsert;
import dev.dataflow.jdbc.internal.mysql.MySqlDialect;
import dev.dataflow.jdbc.internal.postgres.PostgresDialect;
import dev.dataflow.jdbc.internal.read.ReadSelection;
import dev.dataflow.jdbc.internal.read.ReadSession;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import dev.dataflow.jdbc.internal.sqlite.SqliteDialect;
import dev.dataflow.jdbc.internal.standard.H2Dialect;
import dev.dataflow.jdbc.internal.standard.StandardDialect;
import dev.dataflow.jdbc.internal.standard.StandardSideEffects;
import dev.dataflow.jdbc.internal.standard.Vendor;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What reading and loading must do differently for each database: quoting, types, bulk loads and error codes. The defaults
 * are standard SQL and plain JDBC.
 */
public interface JdbcDialect {

    static JdbcDialect of(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        return switch (database.getDatabaseProductName()) {
            case "PostgreSQL" -> new PostgresDialect();
            case "MariaDB", "MySQL" -> MySqlDialect.of(connection);
            case "SQLite" -> new SqliteDialect();
            case "H2" -> new H2Dialect();
            default ->
                new StandardDialect(
                        database.getIdentifierQuoteString(), Vendor.named(database.getDatabaseProductName()));
        };
    }

    TableCatalog catalog();

    TypeSystem types();

    default SideEffectCheck sideEffects() {
        return new StandardSideEffects(Vendor.OTHER);
    }

    /** The sequences behind the table's columns that do not follow given ids by themselves. */
    default List<IdSequence> sequences(Connection connection, TableDefinition table) throws SQLException {
        return List.of();
    }

    /** Whether the column's numbers come from a source that neither follows given ids nor is among the {@link #sequences}. */
    default boolean leavesCounterBehind(TableColumn column) {
        return false;
    }

    /** What follows ORDER BY to give only the row after so many. */
    default String rowAfter(long rows) {
        return " LIMIT 1 OFFSET " + rows;
    }

    default String writeOfNoRows(LoadPlan load) {
        return load.writeOfNoRows();
    }

    /** The session for every query of one reader, whatever keys and bounds are added to what its user asked for. */
    default ReadSession reading(Connection connection, ReadSelection selection) {
        return new ReadSession(connection, this);
    }

    default String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** Readies a transaction that has just begun for reading first and writing later. */
    default void beginWriting(Connection connection) throws SQLException {}

    /** Whether CREATE TABLE is part of a transaction, instead of committing it. */
    default boolean createsInTransaction() {
        return false;
    }

    /** Locks the table for deleting all rows, and keeps other writers from adding any where the delete itself does not. */
    default void lockAgainstWriters(Connection connection, TableDefinition table) throws SQLException {
        if (catalog().locksShape()) {
            Statements.execute(connection, "DELETE FROM %s WHERE 1 = 0".formatted(table.sql()));
        }
    }

    /** Whether a savepoint outlives a rollback to it, and can be released. */
    default boolean reusesSavepoints() {
        return true;
    }

    /** A value that differs for connections only if they are different ones, behind any pool or proxy. */
    default Object sessionOf(Connection connection) throws SQLException {
        return this;
    }

    /** Whether a transaction may change a row that another has changed since it began, as a checkpoint is. */
    default boolean updatesLatestRows(Connection connection) throws SQLException {
        return connection.getTransactionIsolation() == Connection.TRANSACTION_READ_COMMITTED;
    }

    /** Whether a row that is undone may leave its transaction with a lock on the gap, for which others' inserts wait. */
    default boolean locksGaps() {
        return false;
    }

    /** Readies the connection, until the result is closed, for writing or reading these columns. */
    default ConnectionReset enter(
            Connection connection, TableDefinition table, List<TableColumn> columns, boolean writing)
            throws SQLException {
        return ConnectionReset.NOTHING;
    }

    /** Conditions that together hold for the rows of these keys. */
    default List<SqlQuery> anyKey(TableDefinition table, List<TableColumn> key, List<RowKey> keys) {
        return KeyConditions.anyOf(table, key, keys);
    }

    /** Has the rows of so many keys found through an index, until the result is closed. */
    default ConnectionReset preferIndexes(Connection connection, TableDefinition table, List<TableColumn> key, int keys)
            throws SQLException {
        return ConnectionReset.NOTHING;
    }

    /** What follows a query to read the latest rows and keep others from changing them; empty if the database has nothing for that. */
    default String lockingClause() {
        return "";
    }

    /** Readies a table of our own, which is full, to be joined by these columns. It may be so already. */
    default void readyForJoins(Connection connection, TableDefinition table, List<TableColumn> key)
            throws SQLException {
        TableName index = table.name().sibling(table.name().table() + "_key");
        DatabaseMetaData metadata = connection.getMetaData();
        String catalog = metadata.supportsSchemasInTableDefinitions() ? connection.getCatalog() : index.schema();
        if (!Statements.all(
                        metadata.getIndexInfo(
                                catalog, index.schema(), table.name().table(), false, true),
                        row -> index.table().equals(row.getString("INDEX_NAME")))
                .contains(true)) {
            Statements.execute(
                    connection,
                    "CREATE INDEX %s ON %s (%s)"
                            .formatted(
                                    indexName(index),
                                    indexedTable(table),
                                    TableColumn.join(
                                            key,
                                            ", ",
                                            part -> part.sql()
                                                    + table.looseColumns().getOrDefault(part.name(), ""))));
        }
    }

    /** How CREATE INDEX names the index. */
    default String indexName(TableName index) {
        return quote(index.table());
    }

    /** How CREATE INDEX names its table. */
    default String indexedTable(TableDefinition table) {
        return table.sql();
    }

    /** Whether it has the isolation level READ COMMITTED, under which reading a row does not lock it. */
    default boolean readsCommitted() {
        return true;
    }

    /** Whether a JDBC batch of inserts gives the generated keys of all its rows. */
    default boolean batchesReturnKeys() {
        return false;
    }

    /** The fastest way to do this load, for any number of batches. */
    default RowLoader loader(LoadPlan load) {
        return load.key().isEmpty() ? new BatchLoader(load) : new TwoStepUpsert(load);
    }

    /** Whether a bent value may be reported by a mere warning, which a batch keeps only for its last row. */
    default boolean warnsOnly(Connection connection) throws SQLException {
        return false;
    }

    /** Whether a JDBC batch stores what single statements would. */
    default boolean batches() {
        return true;
    }

    default boolean batchesInsertSelect() {
        return true;
    }

    /** Throws if the statement succeeded only by bending a value. */
    default void checkWarnings(Statement statement) throws SQLException {}

    /** Throws if a statement with these values is larger than the server takes, which would end the connection. */
    default void checkSize(String sql, @Nullable Object[] values) throws SQLException {}

    /** Throws if the rows written since {@link #enter} break a constraint that the database checks only at the commit. */
    default void checkDeferred(Connection connection, TableDefinition table) throws SQLException {}

    /** Runs now whatever the transaction has put off until its commit. */
    default void runDeferredTriggers(Connection connection) throws SQLException {}

    /** A count that grows with each row that this session adds to a table that inherits from this one. */
    default long rowsAddedBelow(Connection connection, TableDefinition table) throws SQLException {
        return 0;
    }

    /** Whether the failure is known to be about one row. */
    default boolean isRowFault(Exception failure) {
        return Batch.isItemFault(failure);
    }

    /** Whether it is known not to be, even if other rows can be written: a lock, a right, a full disk and the like. */
    default boolean isTargetFault(SQLException failure) {
        return TargetFaults.isStandard(failure);
    }

    /** Whether a query by key has failed for a value that the key's column cannot hold. */
    default boolean isIncomparable(SQLException failure) {
        return isRowFault(failure);
    }

    /** Whether the failure may have been raised by a trigger or the like, which a write of no rows does not run. */
    default boolean mayComeFromTrigger(Exception failure, TableDefinition table) {
        return table.has(TableDefinition.Trait.TRIGGERS);
    }

    /** Whether a row was refused because a foreign key found no parent for it. */
    default boolean isMissingParent(SQLException failure) {
        return "23503".equals(failure.getSQLState());
    }

    default String reason(SQLException failure) {
        return RejectionReasons.oneLine(failure);
    }

    /** Whether a value for this column may need {@code OVERRIDING SYSTEM VALUE}. */
    default boolean mayRefuseOwnId(TableColumn column) {
        return column.fill() == TableColumn.Fill.COUNTER_ALWAYS;
    }

    /** Readies the transaction for joins that each read whole tables once. */
    default void beginLargeJoins(Connection connection) throws SQLException {}

    /** Has the planner learn that a table's column tells its rows apart, where it would otherwise pass over the column's index. */
    default void analyze(Connection connection, TableDefinition table, String column) throws SQLException {}
}
