package dev.dataflow.runtime.internal.database;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.runtime.ResultRow;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The job store on MariaDB and MySQL. A named lock, held for as long as a transaction is open, shows whose it is. */
record MariaDbStoreDialect(@Override String name) implements StoreDialect {
    private static final int NO_SUCH_THREAD = 1094;
    private static final int SCHEMA_LOCK_SECONDS = 600;

    /** Liquibase's own has no primary key, which sql_require_primary_key and innodb_force_primary_key demand. */
    private static final String CHANGELOG_TABLE = """
            CREATE TABLE IF NOT EXISTS {changelog} (
                ID VARCHAR(255) NOT NULL, AUTHOR VARCHAR(255) NOT NULL, FILENAME VARCHAR(255) NOT NULL,
                DATEEXECUTED DATETIME NOT NULL, ORDEREXECUTED INT NOT NULL, EXECTYPE VARCHAR(10) NOT NULL,
                MD5SUM VARCHAR(35), DESCRIPTION VARCHAR(255), COMMENTS VARCHAR(255), TAG VARCHAR(255),
                LIQUIBASE VARCHAR(20), CONTEXTS VARCHAR(255), LABELS VARCHAR(255), DEPLOYMENT_ID VARCHAR(10),
                PRIMARY KEY (ID(100), AUTHOR(100), FILENAME)) ENGINE = InnoDB""";

    @Override
    public Map<String, String> changelogWords() {
        boolean mariaDb = name.equals("mariadb");
        // Not utf8mb4_bin, for which keys that differ only in trailing spaces are equal.
        String collation = mariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
        return Map.of(
                "generatedKey",
                "BIGINT AUTO_INCREMENT PRIMARY KEY",
                "text",
                "LONGTEXT",
                "tableOptions",
                " ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE " + collation,
                "ifNew",
                mariaDb ? "IF NOT EXISTS" : "");
    }

    @Override
    public String now() {
        // UNIX_TIMESTAMP(NOW(3)) would go through the session's zone, where one hour a year is ambiguous.
        return "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(6)) DIV 1000)";
    }

    @Override
    public Refusal refusalOf(SQLException failure) {
        return switch (failure.getErrorCode()) {
            case 1062 -> Refusal.DUPLICATE_KEY;
            case 1146, 1049 -> Refusal.MISSING_TABLE;
            case 1060, 1061 -> Refusal.COLUMN_OR_INDEX_EXISTS;
            default -> Refusal.OTHER;
        };
    }

    @Override
    public String indexHint(String index) {
        return "FORCE INDEX (" + index + ")";
    }

    @Override
    public ConnectionReset begin(StoreSql sql, @Nullable String owner, boolean lent) throws SQLException {
        sql.connection().setAutoCommit(false);
        // For the next transaction only. The default level locks the gaps between rows, so that workers deadlock.
        sql.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
        if (owner == null) {
            return ConnectionReset.NOTHING;
        }
        // One owner may have several transactions open, so each session has a name of its own.
        sql.update("DO GET_LOCK(CONCAT(?, ' ', CONNECTION_ID()), 0)", owner);
        return () -> sql.update("DO RELEASE_LOCK(CONCAT(?, ' ', CONNECTION_ID()))", owner);
    }

    @Override
    public void endSessionOf(StoreSql sql, String owner) {
        String query =
                "SELECT id FROM information_schema.processlist WHERE IS_USED_LOCK(CONCAT(?, ' ', id)) IS NOT NULL";
        sql.list(query, ResultRow::number, owner).forEach(session -> endHolderOf(sql, owner + " " + session));
    }

    private static void endHolderOf(StoreSql sql, String lock) {
        // Looked up again within the statement: by now the session may be back in its pool, and someone else's.
        try (Statement statement = sql.connection().createStatement()) {
            statement.execute("KILL CONNECTION IS_USED_LOCK('" + lock + "')");
        } catch (SQLException e) {
            if (e.getErrorCode() != NO_SUCH_THREAD) {
                throw StoreFailures.of(e);
            }
        }
    }

    @Override
    public void createChangelogTable(StoreSql sql) {
        sql.execute(CHANGELOG_TABLE);
    }

    @Override
    public ConnectionReset lockSchema(StoreSql sql) throws SQLException {
        // Named locks are shared by all of a server's databases.
        String schema = sql.names().schema() == null
                ? sql.connection().getCatalog()
                : sql.names().schema();
        String lock = "dataflow schema " + (schema + "." + sql.names().prefix()).hashCode();
        if (!sql.list("SELECT GET_LOCK(?, ?)", ResultRow::flag, lock, SCHEMA_LOCK_SECONDS)
                .get(0)) {
            throw new DataflowException(
                    "Another process has been updating the job tables for ten minutes. Look at it.");
        }
        return () -> sql.update("DO RELEASE_LOCK(?)", lock);
    }

    @Override
    public String largestStatement() {
        return "@@max_allowed_packet";
    }
}
