package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.TargetFaults;
import dev.dataflow.jdbc.internal.catalog.IdSequence;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The dialect of H2, which runs in the same process, so that a plain batch is its fastest load. */
public final class H2Dialect implements JdbcDialect {

    @Override
    public TypeSystem types() {
        return new H2Types();
    }

    @Override
    public TableCatalog catalog() {
        return new StandardCatalog(this, Vendor.OTHER);
    }

    @Override
    public List<IdSequence> sequences(Connection connection, TableDefinition table) throws SQLException {
        return H2Identity.of(connection, table);
    }

    @Override
    public boolean isTargetFault(SQLException failure) {
        return TargetFaults.isStandard(failure) || TargetFaults.isOfH2(failure);
    }

    /** Its 23503 is for a parent that still has children. */
    @Override
    public boolean isMissingParent(SQLException failure) {
        return "23506".equals(failure.getSQLState());
    }
}
