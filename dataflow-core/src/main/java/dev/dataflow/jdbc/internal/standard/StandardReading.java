package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.SqlLiterals;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.read.ReadSession;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetTime;
import org.jspecify.annotations.Nullable;

/** Reads the times that the drivers of Derby and HSQLDB would get wrong. */
final class StandardReading extends ReadSession {
    private final Vendor vendor;

    StandardReading(Connection connection, StandardDialect dialect) {
        super(connection, dialect);
        this.vendor = dialect.vendor();
    }

    @Override
    public @Nullable Object get(ResultSet result, int column, ColumnType type) throws SQLException {
        if (vendor == Vendor.DERBY
                && (type == ColumnType.DATE || type == ColumnType.TIME || type == ColumnType.TIMESTAMP)) {
            return DerbyTypes.time(result.getTimestamp(column, DerbyTypes.utc()), type);
        } else if (vendor == Vendor.HSQLDB
                && type == ColumnType.OTHER
                && result.getMetaData().getColumnType(column) == Types.TIME_WITH_TIMEZONE) {
            // No writer takes back its own spelling, 2:30:00+5:30.
            OffsetTime time = result.getObject(column, OffsetTime.class);
            return time == null ? null : SqlLiterals.of(time);
        }
        return super.get(result, column, type);
    }
}
