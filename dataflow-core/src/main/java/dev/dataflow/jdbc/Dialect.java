package dev.dataflow.jdbc;

import dev.dataflow.Batch;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What differs between databases. The defaults are standard SQL and plain JDBC. */
interface Dialect {

    static Dialect of(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        return switch (database.getDatabaseProductName()) {
            case "PostgreSQL" -> new PostgresDialect();
            case "MariaDB", "MySQL" -> MySqlDialect.of(connection);
            case "SQLite" -> new SqliteDialect();
            case "H2" -> new H2Dialect();
            default -> new StandardDialect(database.getIdentifierQuoteString());
        };
    }

    Catalog catalog();

    /** The dialect for every query of one reader, whatever keys and bounds are added to what its user asked for. */
    default Dialect forReading(Selection selection) {
        return this;
    }

    default Reading reading() {
        return new Reading() {};
    }

    default String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** The type with which to create a column; {@code keyParts} is the length of the key that it is in, or 0. */
    default String typeToCreate(ColumnType type, int keyParts) {
        return switch (type) {
            case BOOLEAN, BIGINT, DATE -> type.name();
            case DECIMAL -> "DECIMAL(38, 10)";
            case DOUBLE -> "DOUBLE PRECISION";
            case TIME -> "TIME(6)";
            case TIMESTAMP -> "TIMESTAMP(6)";
            case INSTANT -> "TIMESTAMP(6) WITH TIME ZONE";
            case BINARY -> "BLOB";
            default -> keyParts > 0 ? "VARCHAR(255)" : "VARCHAR(4000)";
        };
    }

    /** Whether CREATE TABLE is part of a transaction, instead of committing it. */
    default boolean createsInTransaction() {
        return false;
    }

    /** Whether the text spells a value of this type that Java has none for, and is to be passed on as it is. */
    default boolean isSpecial(ColumnType type, String text) {
        return false;
    }

    /** Why the database would bend this value, beyond the column's size and scale; null if it would not. */
    default @Nullable String objection(Object value) {
        return null;
    }

    /** Gives, for a value or a null, why this column would store another in its place without a word; else null. */
    default Function<@Nullable Object, @Nullable String> silentChanges(Column column) {
        return value -> null;
    }

    /** The form in which a value that fits its column is written. This runs ahead, while an earlier batch is loaded. */
    default Object toWrite(Object value) {
        return value;
    }

    default String placeholder(Column column) {
        return "?";
    }

    default void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        statement.setObject(index, value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value);
    }

    /** Binds a query's parameter, whose type no column tells. */
    default void bindParameter(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        bind(statement, index, value);
    }

    /** Keeps other writers from adding rows until the transaction ends, where deleting all rows does not. */
    default void lockAgainstWriters(Connection connection, Table table) throws SQLException {}

    /** A condition that holds if a stored value is not exactly its new one; none if rows are best left to the database. */
    default Optional<String> differs(
            List<Column> columns, Function<Column, String> stored, Function<Column, String> given) {
        return Optional.empty();
    }

    /** Whether two values that a column can hold are equal to the database just when they are to Java. */
    default boolean isEqualOnlyIfSame(Column column) {
        return false;
    }

    /** A value that differs for connections only if they are different ones, behind any pool or proxy. */
    default Object sessionOf(Connection connection) throws SQLException {
        return this;
    }

    /** Whether a transaction may change a row that another has changed since it began, as a checkpoint is. */
    default boolean updatesLatestRows(Connection connection) throws SQLException {
        return connection.getTransactionIsolation() == Connection.TRANSACTION_READ_COMMITTED;
    }

    /** Readies the connection, until the result is closed, for writing or reading these columns. */
    default Undo enter(Connection connection, Table table, List<Column> columns) throws SQLException {
        return Undo.NOTHING;
    }

    /** The fastest way to do this load, for any number of batches. */
    default Loader loader(Load load) {
        return load.key().isEmpty() ? new BatchLoader(this, load) : new TwoStepUpsert(this, load);
    }

    /** Whether a bent value may be reported by a mere warning, which a batch keeps only for its last row. */
    default boolean warnsOnly(Connection connection) throws SQLException {
        return false;
    }

    default boolean batchesInsertSelect() {
        return true;
    }

    /** Throws if the statement succeeded only by bending a value. */
    default void checkWarnings(Statement statement) throws SQLException {}

    default boolean isRowFault(Exception failure) {
        return Batch.isItemFault(failure);
    }

    default String reason(SQLException failure) {
        return Reasons.oneLine(failure);
    }
}
