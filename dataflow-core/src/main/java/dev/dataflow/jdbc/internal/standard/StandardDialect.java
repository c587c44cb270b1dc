package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.TargetFaults;
import dev.dataflow.jdbc.internal.catalog.SideEffectCheck;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.read.ReadSelection;
import dev.dataflow.jdbc.internal.read.ReadSession;
import java.sql.Connection;
import java.sql.SQLException;

/** The dialect of any database that has none of its own: standard SQL and plain JDBC batches. */
public record StandardDialect(String quote, Vendor vendor) implements JdbcDialect {
    private static final int ORACLE_NO_PARENT = 2291;

    @Override
    public TypeSystem types() {
        return vendor == Vendor.DERBY ? new DerbyTypes() : new StandardTypes(vendor);
    }

    @Override
    public TableCatalog catalog() {
        return new StandardCatalog(this, vendor);
    }

    @Override
    public String quote(String identifier) {
        return quote + identifier.replace(quote, quote + quote) + quote;
    }

    @Override
    public boolean reusesSavepoints() {
        return false;
    }

    @Override
    public boolean isTargetFault(SQLException failure) {
        return TargetFaults.isStandard(failure) || TargetFaults.isOfOracleOrSqlServer(failure);
    }

    @Override
    public SideEffectCheck sideEffects() {
        return new StandardSideEffects(vendor);
    }

    @Override
    public ReadSession reading(Connection connection, ReadSelection selection) {
        return new StandardReading(connection, this);
    }

    /** Derby copies a batch's times through the JVM's calendar, which skips hours and days. */
    @Override
    public boolean batches() {
        return vendor != Vendor.DERBY;
    }

    @Override
    public boolean leavesCounterBehind(TableColumn column) {
        boolean follows =
                column.fill() == TableColumn.Fill.COUNTER && (vendor == Vendor.HSQLDB || vendor == Vendor.SQL_SERVER);
        return column.fill().showsOrder() && !follows;
    }

    @Override
    public String rowAfter(long rows) {
        return " OFFSET " + rows + " ROWS FETCH NEXT 1 ROWS ONLY";
    }

    /** The standard has no SELECT without a table. */
    @Override
    public String writeOfNoRows(LoadPlan load) {
        String columns = TableColumn.list(load.columns());
        return load.insertInto() + " SELECT " + columns + " FROM "
                + load.table().sql() + " WHERE 1 = 0";
    }

    @Override
    public boolean isMissingParent(SQLException failure) {
        return switch (vendor) {
            case ORACLE -> failure.getErrorCode() == ORACLE_NO_PARENT;
            // It has one number and one state for checks and foreign keys.
            case SQL_SERVER -> String.valueOf(failure.getMessage()).contains("FOREIGN KEY");
            default -> JdbcDialect.super.isMissingParent(failure);
        };
    }
}
