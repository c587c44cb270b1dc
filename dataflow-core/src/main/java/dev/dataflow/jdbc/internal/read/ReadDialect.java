package dev.dataflow.jdbc.internal.read;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What streaming a query's rows must do differently for each database. The defaults are plain JDBC. */
public interface ReadDialect {

    default RowCursor open(Connection connection, JdbcDialect dialect, SqlQuery query, RowCursor.Wanted wanted)
            throws SQLException {
        KeyedCursor.Start start = query.start();
        return start == null
                ? run(connection, dialect, query, wanted)
                : KeyedCursor.open(connection, dialect, query, start, wanted);
    }

    /** Runs the query so that its rows are not all in memory at once, and however slowly they are taken. */
    default RowCursor run(Connection connection, JdbcDialect dialect, SqlQuery query, RowCursor.Wanted wanted)
            throws SQLException {
        return ResultCursor.open(
                dialect,
                this,
                () -> fetching(query.prepare(connection, dialect), ResultCursor.FIRST_FETCH),
                wanted,
                ConnectionReset.NOTHING);
    }

    static PreparedStatement fetching(PreparedStatement statement, int rows) throws SQLException {
        statement.setFetchSize(rows);
        return statement;
    }

    /** The expression by which a table's column is read. */
    default String selected(TableColumn column) {
        return column.sql();
    }

    /** Whether comparing the column with a value read from it agrees with ORDER BY. */
    default boolean comparesAsItSorts(TableColumn column) {
        return column.type() != ColumnType.REAL && column.type() != ColumnType.OTHER;
    }

    /** The type's name, as the catalog would give it, of a column of this query. */
    default String typeName(Connection connection, SqlQuery query, String column, String reported) throws SQLException {
        return reported;
    }

    /** What to read in place of a key's column, if its own value would compare otherwise than it sorts. */
    default Optional<SortKey.StandIn> standIn(TableColumn column) {
        return Optional.empty();
    }

    /** Has the session sort by the whole of each of the key's values, until the result is closed. */
    default ConnectionReset sortWhole(Connection connection, TableScan scan) throws SQLException {
        return ConnectionReset.NOTHING;
    }

    default ColumnType typeOf(ResultSetMetaData result, int column) throws SQLException {
        return ColumnType.ofJdbc(result.getColumnType(column), result.getColumnTypeName(column));
    }

    default @Nullable Object get(ResultSet result, int column, ColumnType type) throws SQLException {
        Object value = switch (type) {
            case BOOLEAN -> result.getBoolean(column);
            case SMALLINT, INTEGER -> result.getInt(column);
            case BIGINT, FLAG -> result.getLong(column);
            case REAL -> result.getFloat(column);
            case DOUBLE -> result.getDouble(column);
            case DECIMAL -> result.getBigDecimal(column);
            case BINARY -> result.getBytes(column);
            case DATE, TIME, TIMESTAMP, UUID -> result.getObject(column, type.javaType());
            case INSTANT ->
                Optional.ofNullable(result.getObject(column, OffsetDateTime.class))
                        .map(OffsetDateTime::toInstant)
                        .orElse(null);
            default -> result.getString(column);
        };
        return result.wasNull() ? null : value;
    }

    /** Gives up a result that was not read to its end. */
    default void abandon(Statement statement, ResultSet result) throws SQLException {}
}
