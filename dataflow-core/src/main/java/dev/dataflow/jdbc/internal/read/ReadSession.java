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

/**
 * Streams the rows of one query at a time on a connection, by plain JDBC. A subclass has what one database must do
 * differently.
 */
public class ReadSession {
    protected final Connection connection;
    protected final JdbcDialect dialect;

    public ReadSession(Connection connection, JdbcDialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    /** Prepares the query, with the parameters bound as a writer would bind them. */
    protected PreparedStatement prepare(SqlQuery query) throws SQLException {
        return query.bind(connection.prepareStatement(query.sql()), dialect.types());
    }

    /** Runs the query so that its rows are not all in memory at once, and however slowly they are taken. */
    public RowCursor run(SqlQuery query, RowCursor.Wanted wanted) throws SQLException {
        return ResultCursor.open(
                this, () -> fetching(prepare(query), ResultCursor.FIRST_FETCH), wanted, ConnectionReset.NOTHING);
    }

    protected static PreparedStatement fetching(PreparedStatement statement, int rows) throws SQLException {
        statement.setFetchSize(rows);
        return statement;
    }

    /** The expression by which a table's column is read. */
    public String selected(TableColumn column) {
        return column.sql();
    }

    /** Whether comparing the column with a value read from it agrees with ORDER BY. */
    public boolean comparesAsItSorts(TableColumn column) {
        return column.type() != ColumnType.REAL && column.type() != ColumnType.OTHER;
    }

    /** The type's name, as the catalog would give it, of a column of this query. */
    public String typeName(SqlQuery query, String column, String reported) throws SQLException {
        return reported;
    }

    /** What to read in place of a key's column, if its own value would compare otherwise than it sorts. */
    public Optional<SortKey.StandIn> standIn(TableColumn column) {
        return Optional.empty();
    }

    /** Has the session sort by the whole of each of the key's values, until the result is closed. */
    public ConnectionReset sortWhole(TableScan scan) throws SQLException {
        return ConnectionReset.NOTHING;
    }

    public ColumnType typeOf(ResultSetMetaData result, int column) throws SQLException {
        return ColumnType.ofJdbc(result.getColumnType(column), result.getColumnTypeName(column));
    }

    public @Nullable Object get(ResultSet result, int column, ColumnType type) throws SQLException {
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
    public void abandon(Statement statement, ResultSet result) throws SQLException {}
}
