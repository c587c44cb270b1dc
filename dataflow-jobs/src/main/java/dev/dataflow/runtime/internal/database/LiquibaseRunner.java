package dev.dataflow.runtime.internal.database;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.runtime.StoredText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import liquibase.Liquibase;
import liquibase.Scope;
import liquibase.UpdateSummaryEnum;
import liquibase.database.Database;
import liquibase.database.DatabaseFactory;
import liquibase.database.jvm.JdbcConnection;
import liquibase.exception.DatabaseException;
import liquibase.executor.ExecutorService;
import liquibase.executor.jvm.JdbcExecutor;
import liquibase.logging.Logger;
import liquibase.logging.core.AbstractLogService;
import liquibase.logging.core.AbstractLogger;
import liquibase.resource.ClassLoaderResourceAccessor;
import liquibase.sql.visitor.SqlVisitor;
import liquibase.statement.SqlStatement;
import liquibase.ui.LoggerUIService;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;

/** Runs one changelog, with changelog tables of our own and settings that an application's Liquibase never sees. */
final class LiquibaseRunner {
    private LiquibaseRunner() {}

    /** The caller holds the schema lock. */
    static void apply(SchemaChangelog changelog, StoreSql sql) throws SQLException {
        sql.dialect().createChangelogTable(sql);
        Connection connection = sql.connection();
        ConnectionReset restore = sql.dialect().rememberSettings(sql);
        Map<String, Object> settings = Map.of(
                "liquibase.analytics.enabled",
                false,
                Scope.Attr.logService.name(),
                new DebugLog(),
                Scope.Attr.ui.name(),
                new LoggerUIService());
        try {
            Scope.child(settings, () -> update(changelog, connection));
        } catch (Exception e) {
            String reason =
                    String.valueOf(NestedExceptionUtils.getMostSpecificCause(e).getMessage());
            throw new DataflowException(
                    ("The tables %s* could not be created or updated: %s. If this user may not change the schema, have"
                                    + " the output of dump-schema --update applied.")
                            .formatted(changelog.names().of(""), StoredText.storable(reason)),
                    e);
        } finally {
            if (!connection.getAutoCommit()) {
                connection.rollback();
                connection.setAutoCommit(true);
            }
            restore.close();
        }
    }

    // Closing Liquibase would close the caller's connection.
    private static void update(SchemaChangelog changelog, Connection connection) throws Exception {
        TableNames names = changelog.names();
        var database = DatabaseFactory.getInstance().findCorrectDatabaseImplementation(new JdbcConnection(connection));
        database.setDatabaseChangeLogTableName(names.prefix() + "changelog");
        database.setDatabaseChangeLogLockTableName(names.prefix() + "changelog_lock");
        if (names.schema() != null) {
            database.setLiquibaseSchemaName(names.schema());
            if (changelog.dialect() instanceof MariaDbStoreDialect) {
                database.setLiquibaseCatalogName(names.schema());
            }
        }
        Liquibase liquibase = new Liquibase(
                changelog.resource(),
                new ClassLoaderResourceAccessor(SchemaChangelog.class.getClassLoader()),
                database);
        changelog.parameters().forEach(liquibase::setChangeLogParameter);
        liquibase.setShowSummary(UpdateSummaryEnum.OFF);
        // Its lock row outlives a process that was killed; ours does not.
        liquibase.forceReleaseLocks();
        Scope.getCurrentScope()
                .getSingleton(ExecutorService.class)
                .setExecutor("jdbc", database, new RepeatableSqlExecutor(database, changelog.dialect()));
        liquibase.update("");
    }

    /** Keeps Liquibase's running commentary out of a command's output. A failure is thrown as well as logged. */
    private static final class DebugLog extends AbstractLogService {
        @Override
        public int getPriority() {
            return PRIORITY_NOT_APPLICABLE;
        }

        @Override
        @SuppressWarnings("rawtypes")
        public Logger getLog(Class source) {
            return new AbstractLogger() {
                @Override
                public void log(Level level, String message, @Nullable Throwable failure) {
                    LoggerFactory.getLogger(LiquibaseRunner.class).debug(message, failure);
                }
            };
        }
    }

    /**
     * Lets Liquibase repeat the statements of an update that was killed. Liquibase records a change only after it has
     * committed it, and not every database has IF NOT EXISTS for columns and indexes.
     */
    private static final class RepeatableSqlExecutor extends JdbcExecutor {
        private final StoreDialect dialect;

        RepeatableSqlExecutor(Database database, StoreDialect dialect) {
            this.dialect = dialect;
            setDatabase(database);
        }

        @Override
        public void execute(SqlStatement statement, List<SqlVisitor> visitors) throws DatabaseException {
            try {
                super.execute(statement, visitors);
            } catch (DatabaseException e) {
                if (!dialect.isCausedBy(e, StoreDialect.Refusal.COLUMN_OR_INDEX_EXISTS)) {
                    throw e;
                }
                // PostgreSQL takes no more statements in a transaction that has had an error.
                database.rollback();
            }
        }
    }
}
