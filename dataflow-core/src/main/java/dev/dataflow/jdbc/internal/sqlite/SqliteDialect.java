package dev.dataflow.jdbc.internal.sqlite;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.SideEffectCheck;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.jdbc.internal.load.DroppedRows;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.MultiRowLoader;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.jdbc.internal.load.TwoStepUpsert;
import dev.dataflow.jdbc.internal.read.ReadSelection;
import dev.dataflow.jdbc.internal.read.ReadSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The dialect of SQLite, through the Xerial driver. */
public final class SqliteDialect implements JdbcDialect {
    private static final int SQLITE_ERROR = 1;

    @Override
    public SideEffectCheck sideEffects() {
        return new SqliteSideEffects(this);
    }

    @Override
    public TypeSystem types() {
        return new SqliteTypes();
    }

    @Override
    public TableCatalog catalog() {
        return new SqliteCatalog(this);
    }

    @Override
    public ReadSession reading(Connection connection, ReadSelection selection) {
        return new SqliteReading(connection, this);
    }

    /** One that has read is refused the write lock at once, if another connection has it or has written since. */
    @Override
    public void beginWriting(Connection connection) throws SQLException {
        Statements.execute(connection, "COMMIT");
        try {
            WriteLock.await(connection, "BEGIN IMMEDIATE");
        } catch (SQLException e) {
            // The driver believes that there is a transaction.
            Statements.execute(connection, "BEGIN");
            throw e;
        }
    }

    @Override
    public boolean createsInTransaction() {
        return true;
    }

    @Override
    public RowLoader loader(LoadPlan load) {
        if (load.key().isEmpty()) {
            return new MultiRowLoader(load, "");
        }
        if (load.table().has(TableDefinition.Trait.DROPS_ROWS)) {
            return new DroppedRows(load, load.canInsert());
        }
        return load.canInsert() ? new MultiRowLoader(load, load.onConflict()) : new TwoStepUpsert(load);
    }

    @Override
    public ConnectionReset enter(
            Connection connection, TableDefinition table, List<TableColumn> columns, boolean writing)
            throws SQLException {
        return writing && table.has(TableDefinition.Trait.DEFERRED_CONSTRAINTS)
                ? new SqliteOrphans(this).watch(connection, table)
                : ConnectionReset.NOTHING;
    }

    @Override
    public void checkDeferred(Connection connection, TableDefinition table) throws SQLException {
        if (table.has(TableDefinition.Trait.DEFERRED_CONSTRAINTS)) {
            SqliteOrphans.check(connection);
        }
    }

    /** The general code is also that of a function that refuses its argument. All others name a cause. */
    @Override
    public boolean isTargetFault(SQLException failure) {
        return failure.getErrorCode() != SQLITE_ERROR
                || String.valueOf(failure.getMessage()).contains("(no such ");
    }

    @Override
    public boolean mayComeFromTrigger(Exception failure, TableDefinition table) {
        return SqliteCatalog.hasTriggers(table);
    }

    @Override
    public boolean isMissingParent(SQLException failure) {
        return String.valueOf(failure.getMessage()).contains(SqliteOrphans.MESSAGE);
    }

    @Override
    public String indexName(TableName index) {
        return index.sql(this);
    }

    @Override
    public String indexedTable(TableDefinition table) {
        return quote(table.name().table());
    }

    @Override
    public boolean readsCommitted() {
        return false;
    }

    @Override
    public boolean isRowFault(Exception failure) {
        return JdbcDialect.super.isRowFault(failure)
                && !SqliteSideEffects.GUARD
                        .matcher(String.valueOf(failure.getMessage()))
                        .find();
    }
}
