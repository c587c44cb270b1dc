package dev.dataflow.runtime.internal.database;

import java.sql.SQLException;
import java.util.List;
import liquibase.database.Database;
import liquibase.exception.DatabaseException;
import liquibase.executor.jvm.JdbcExecutor;
import liquibase.sql.visitor.SqlVisitor;
import liquibase.statement.SqlStatement;

/**
 * Lets Liquibase repeat the statements of an update that was killed. Liquibase records a change only after it has
 * committed it, and not every database has IF NOT EXISTS for columns and indexes.
 */
final class RepeatableSqlExecutor extends JdbcExecutor {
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
            if (!(e.getCause() instanceof SQLException cause && dialect.isAlreadyThere(cause))) {
                throw e;
            }
            // PostgreSQL takes no more statements in a transaction that has had an error.
            database.rollback();
        }
    }
}
