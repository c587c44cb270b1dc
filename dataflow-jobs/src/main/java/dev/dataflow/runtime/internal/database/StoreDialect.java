package dev.dataflow.runtime.internal.database;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.runtime.SqlSession;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The SQL and locking that differ between the databases that can hold the store. */
public interface StoreDialect {

    static StoreDialect named(String name) {
        return find(name)
                .orElseThrow(() -> new UsageException(
                        "There is no dialect '%s'. Give postgresql, mariadb, mysql, sqlite or h2.".formatted(name)));
    }

    static StoreDialect of(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        // MySQL's driver calls a MariaDB server MySQL.
        String product = database.getDatabaseProductVersion().contains("MariaDB")
                ? "MariaDB"
                : database.getDatabaseProductName();
        return find(product)
                .orElseThrow(() -> new DataflowException(
                        ("%s cannot hold the job store. Give a data source on PostgreSQL, MariaDB, MySQL or SQLite"
                                        + " (in Spring Boot, name its bean in dataflow.connection).")
                                .formatted(product)));
    }

    private static Optional<StoreDialect> find(String name) {
        return Optional.ofNullable(
                switch (name.toLowerCase(Locale.ROOT)) {
                    case "postgresql", "postgres" -> new PostgresStoreDialect();
                    case "mariadb" -> new MariaDbStoreDialect("mariadb");
                    case "mysql" -> new MariaDbStoreDialect("mysql");
                    case "sqlite" -> new SqliteStoreDialect();
                    case "h2" -> new H2StoreDialect();
                    default -> null;
                });
    }

    /** As Liquibase spells it. */
    String name();

    /** Those of the changelogs' words that it spells unlike PostgreSQL. See {@link SchemaChangelog#parameters}. */
    default Map<String, String> changelogWords() {
        return Map.of();
    }

    /** An expression for the time in milliseconds since 1970. */
    String now();

    /** The failures that the store expects, and gets over. */
    enum Refusal {
        DUPLICATE_KEY,
        /** Or its schema. */
        MISSING_TABLE,
        COLUMN_OR_INDEX_EXISTS,
        OTHER
    }

    Refusal refusalOf(SQLException failure);

    default boolean isCausedBy(Exception failure, Refusal refusal) {
        return failure.getCause() instanceof SQLException cause && refusalOf(cause) == refusal;
    }

    /** False where a transaction locks the whole database. */
    default boolean hasRowLocks() {
        return true;
    }

    /** An expression for the most bytes that a statement may have. */
    default String largestStatement() {
        return "1000000000";
    }

    default boolean hasSchemas() {
        return true;
    }

    default boolean batchesReturnKeys() {
        return true;
    }

    default String indexHint(String index) {
        return "";
    }

    /** Called once, before the store is first used. */
    default void prepare(StoreSql sql) {}

    /**
     * Turns auto-commit off, for a transaction that reads committed rows.
     *
     * @param owner a name by which {@link #endSessionOf} finds the transaction while it is open
     * @param lent whether users' statements run in it too
     * @return what to do when it has ended
     */
    ConnectionReset begin(StoreSql sql, @Nullable String owner, boolean lent) throws SQLException;

    /** Readies a connection with auto-commit on for queries. */
    default void beginReading(StoreSql sql) {}

    /** Ends every session in which this owner has a transaction open, and so frees its locks. */
    default void endSessionOf(StoreSql sql, String owner) {}

    /** Waits for a lock against other processes that change the schema. It dies with this process. */
    ConnectionReset lockSchema(StoreSql sql) throws SQLException;

    /** Creates Liquibase's table of changes, where the server might refuse the one that Liquibase would create. */
    default void createChangelogTable(StoreSql sql) {}

    /** Notes the settings of the session that Liquibase changes. */
    default ConnectionReset rememberSettings(StoreSql sql) {
        return ConnectionReset.NOTHING;
    }

    /** Tells listening workers, when this transaction commits, that there are new jobs. */
    default void announceJobs(StoreSql sql) {}

    /** Starts listening for new jobs; empty where the database cannot announce them. */
    default Optional<Announcements> listen(StoreSql sql) throws SQLException {
        return Optional.empty();
    }

    /** News of jobs. */
    interface Announcements {
        /** Waits at most this long, and returns whether there is news. */
        boolean await(Duration longest) throws SQLException;

        void stop();
    }

    /**
     * @param insert an INSERT without its VALUES
     * @param rows each column holds texts or longs, and no null
     */
    default void insertAll(StoreSql sql, String insert, List<Object[]> rows) {
        sql.updateEach(insert + " VALUES (?" + ", ?".repeat(rows.get(0).length - 1) + ")", rows, values -> values);
    }

    /** @param change an UPDATE without its WHERE */
    default void updateByIds(StoreSql sql, String change, List<Long> ids, @Nullable Object... values) {
        sql.update(change + " WHERE id IN (" + SqlSession.ids(ids) + ")", values);
    }
}
