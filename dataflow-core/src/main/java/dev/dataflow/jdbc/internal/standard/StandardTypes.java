package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.SqlLiterals;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The types of a database without a dialect: the standard's, where it has them. */
record StandardTypes(Vendor vendor) implements TypeSystem {
    private static final int LAST_JULIAN_YEAR = 1582;

    @Override
    public String typeToCreate(ColumnType type, int keyParts) {
        String standard = TypeSystem.super.typeToCreate(type, keyParts);
        return switch (vendor) {
            case ORACLE ->
                switch (type) {
                    case BIGINT -> "NUMBER(19)";
                    case DOUBLE -> "BINARY_DOUBLE";
                    case TIME -> "VARCHAR2(18)";
                    default -> standard.replaceFirst("VARCHAR\\((\\d+)", "VARCHAR2($1 CHAR");
                };
            case SQL_SERVER ->
                switch (type) {
                    case BOOLEAN -> "BIT";
                    case TIMESTAMP -> "DATETIME2(6)";
                    case INSTANT -> "DATETIMEOFFSET(6)";
                    case BINARY -> "VARBINARY(MAX)";
                    default -> standard.replace("VARCHAR", "NVARCHAR");
                };
            default -> standard;
        };
    }

    @Override
    public Function<@Nullable Object, @Nullable String> silentChanges(TableColumn column) {
        if (vendor == Vendor.HSQLDB && column.typeName().equals("TINYINT")) {
            // It does not check the range of a parameter.
            return value ->
                    value instanceof Short number && number != number.byteValue() ? "is not from -128 to 127" : null;
        }
        return TypeSystem.super.silentChanges(column);
    }

    @Override
    public String placeholder(TableColumn column) {
        // SQL Server's driver sends a null as text, which the server does not convert to bytes by itself.
        return vendor == Vendor.SQL_SERVER && column.type() == ColumnType.BINARY ? "CAST(? AS VARBINARY(MAX))" : "?";
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        Object sent = value;
        if (vendor == Vendor.SQL_SERVER && value instanceof LocalTime) {
            // Its driver would send a datetime, rounded to a 300th of a second.
            sent = SqlLiterals.of(value);
        } else if (vendor == Vendor.HSQLDB && value != null && isJulian(value)) {
            // Its driver would shift the day into the Julian calendar, though it reads it back unshifted.
            sent = SqlLiterals.of(value) + (value instanceof Instant ? "+00:00" : "");
        }
        TypeSystem.super.bind(statement, index, sent);
    }

    private static boolean isJulian(Object value) {
        Object local = value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
        return local instanceof Temporal time
                && time.isSupported(ChronoField.YEAR)
                && time.get(ChronoField.YEAR) <= LAST_JULIAN_YEAR;
    }

    @Override
    public String longText() {
        return vendor == Vendor.SQL_SERVER ? "NVARCHAR(MAX)" : "CLOB";
    }
}
