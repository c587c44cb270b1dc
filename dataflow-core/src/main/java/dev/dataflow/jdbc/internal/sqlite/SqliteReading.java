package dev.dataflow.jdbc.internal.sqlite;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.read.ReadSession;
import dev.dataflow.jdbc.internal.read.ResultCursor;
import dev.dataflow.jdbc.internal.read.RowCursor;
import dev.dataflow.jdbc.internal.read.SortKey;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads from SQLite without keeping writers out of the file. */
final class SqliteReading extends ReadSession {
    private static final String SPOOL = "temp.dataflow_spool";

    /** The types before the query has run; later the driver gives a column without one its first value's. */
    private List<ColumnType> declared = List.of();

    SqliteReading(Connection connection, JdbcDialect dialect) {
        super(connection, dialect);
    }

    @Override
    public RowCursor run(SqlQuery query, RowCursor.Wanted wanted) throws SQLException {
        try (PreparedStatement original = prepare(query)) {
            RowCursor.names(original.getMetaData());
            declared = List.of(wanted.typesOf(original.getMetaData(), this));
        }

        boolean autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(true);
        ConnectionReset restore = () -> connection.setAutoCommit(autoCommit);
        if (Statements.texts(connection, "PRAGMA journal_mode").contains("wal")) {
            return ResultCursor.open(this, () -> prepare(query), wanted, restore);
        }
        // In the other modes no writer can commit while a query is open, so the result is first copied out of the file.
        ConnectionReset drop = () -> {
            try (restore) {
                Statements.execute(connection, "DROP TABLE IF EXISTS " + SPOOL);
            }
        };
        return ResultCursor.open(this, () -> spooled(query), new RowCursor.Wanted(declared, false), drop);
    }

    private PreparedStatement spooled(SqlQuery query) throws SQLException {
        try (PreparedStatement spool = prepare(query.within("CREATE TABLE " + SPOOL + " AS ", ""))) {
            spool.execute();
        }
        return connection.prepareStatement("SELECT * FROM " + SPOOL);
    }

    @Override
    public ColumnType typeOf(ResultSetMetaData result, int column) throws SQLException {
        // For an expression the driver names the type of the first value, and NUMERIC if there is none.
        return result.getTableName(column).isEmpty()
                ? ColumnType.ANY
                : SqliteTypes.declaredAs(result.getColumnTypeName(column));
    }

    /** Text in a BLOB column is read as its bytes, but sorts as text. */
    @Override
    public Optional<SortKey.StandIn> standIn(TableColumn column) {
        return column.type() == ColumnType.BINARY
                ? Optional.of(new SortKey.StandIn("+" + column.sql(), ColumnType.ANY))
                : Optional.empty();
    }

    /** Any column may hold any kind of value, so each comes as it is stored. */
    @Override
    public @Nullable Object get(ResultSet result, int column, ColumnType type) throws SQLException {
        if ((declared.isEmpty() ? type : declared.get(column - 1)) == ColumnType.BINARY) {
            // A writer would take a text for Base64.
            return result.getBytes(column);
        }
        Object value = result.getObject(column);
        if (value instanceof Integer || value instanceof Long) {
            long number = ((Number) value).longValue();
            return type == ColumnType.DECIMAL ? BigDecimal.valueOf(number) : (Object) number;
        }
        return type == ColumnType.DECIMAL && value instanceof Double number && Double.isFinite(number)
                ? BigDecimal.valueOf(number)
                : value;
    }
}
