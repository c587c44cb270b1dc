package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.SqlLiterals;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.read.ReadDialect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetTime;
import org.jspecify.annotations.Nullable;

/** Reads from HSQLDB, mending its spelling of a zoned time (2:30:00+5:30), which no writer takes back. */
final class HsqldbReading implements ReadDialect {
    @Override
    public @Nullable Object get(ResultSet result, int column, ColumnType type) throws SQLException {
        if (type != ColumnType.OTHER || result.getMetaData().getColumnType(column) != Types.TIME_WITH_TIMEZONE) {
            return ReadDialect.super.get(result, column, type);
        }
        OffsetTime time = result.getObject(column, OffsetTime.class);
        return time == null ? null : SqlLiterals.of(time);
    }
}
