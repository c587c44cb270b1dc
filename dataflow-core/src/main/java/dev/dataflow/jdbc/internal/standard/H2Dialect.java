package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.TargetFaults;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.IdSequence;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** The dialect of H2, which runs in the same process, so that a plain batch is its fastest load. */
public final class H2Dialect implements JdbcDialect {

    @Override
    public TypeSystem types() {
        return new H2Types();
    }

    @Override
    public String lockingClause() {
        return " FOR UPDATE";
    }

    @Override
    public boolean batchesReturnKeys() {
        return true;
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

    /** What H2's column types hold. */
    private static final class H2Types implements TypeSystem {
        @Override
        public String typeToCreate(ColumnType type, int keyParts) {
            return switch (type) {
                case TEXT -> "VARCHAR";
                case DECIMAL -> "DECFLOAT";
                case BINARY -> "VARBINARY";
                case UUID -> "UUID";
                default -> TypeSystem.super.typeToCreate(type, keyParts);
            };
        }

        @Override
        public String placeholder(TableColumn column) {
            // Otherwise the text would be stored as one JSON string.
            return column.type() == ColumnType.JSON ? "? FORMAT JSON" : "?";
        }

        @Override
        public Optional<String> differs(
                List<TableColumn> columns, Function<TableColumn, String> stored, Function<TableColumn, String> given) {
            if (columns.stream().anyMatch(column -> column.typeName().contains("IGNORECASE"))) {
                return Optional.empty();
            }
            return Optional.of(TableColumn.join(
                    columns, " OR ", column -> stored.apply(column) + " IS DISTINCT FROM " + given.apply(column)));
        }
    }

    /** Its metadata does not say which identity columns are generated always. */
    @Override
    public boolean mayRefuseOwnId(TableColumn column) {
        return column.fill() == TableColumn.Fill.COUNTER;
    }
}
