package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads a table's columns from JDBC's own metadata. */
public record StandardColumns(JdbcDialect dialect, Vendor vendor) {
    /** The scale by which Oracle says that a NUMBER has none, and the digits that such a one keeps. */
    private static final int ORACLE_NO_SCALE = -127;

    private static final int ORACLE_DIGITS = 38;

    private static final Pattern NEXT_VALUE = Pattern.compile("(?i)^\\(*NEXT VALUE FOR |\\.\"?NEXTVAL\"?\\s*$");

    /** HSQLDB's driver does not give them. */
    private static final String PLACES_OF_SECONDS = """
            SELECT COLUMN_NAME, DATETIME_PRECISION FROM INFORMATION_SCHEMA.COLUMNS
            WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND DATETIME_PRECISION IS NOT NULL""";

    public List<TableColumn> of(Connection connection, TableName name) throws SQLException {
        List<TableColumn> columns = new ArrayList<>();
        Map<String, String> places = vendor == Vendor.HSQLDB
                ? Statements.pairs(connection, PLACES_OF_SECONDS, name.schema(), name.table())
                : Map.of();
        each(connection, name, row -> columns.add(column(row, places)));
        return columns;
    }

    static void each(Connection connection, TableName name, Statements.RowReader<Boolean> action) throws SQLException {
        ResultSet columns =
                connection.getMetaData().getColumns(connection.getCatalog(), name.schema(), name.table(), "%");
        // The names are taken as patterns, which other tables may match.
        Statements.all(columns, row -> StandardCatalog.tableOf(row).equals(name) && action.map(row));
    }

    private TableColumn column(ResultSet row, Map<String, String> places) throws SQLException {
        String name = row.getString("COLUMN_NAME");
        int code = row.getInt("DATA_TYPE");
        String typeName = row.getString("TYPE_NAME");
        int size = Statements.limit(row, "COLUMN_SIZE");
        int scale = typeName.equals("DECFLOAT") ? TableColumn.UNLIMITED : Statements.limit(row, "DECIMAL_DIGITS");
        if (places.containsKey(name)) {
            scale = Integer.parseInt(places.get(name));
        }
        ColumnType type = code == Types.BIT && size > 1 && vendor == Vendor.HSQLDB
                ? ColumnType.OTHER
                : ColumnType.ofJdbc(code, typeName);
        if (type == ColumnType.DECIMAL
                && (scale == ORACLE_NO_SCALE || (typeName.equals("NUMBER") && scale == TableColumn.UNLIMITED))) {
            size = ORACLE_DIGITS;
            scale = TableColumn.UNLIMITED;
        } else if (type == ColumnType.DECIMAL
                && typeName.equals("NUMBER")
                && (size == 0 || size == TableColumn.UNLIMITED)) {
            // NUMBER(*, 2), and INTEGER, which is NUMBER(*, 0).
            size = ORACLE_DIGITS;
        } else if (type == ColumnType.TIMESTAMP && typeName.equals("DATE")) {
            // Oracle's DATE has a time of day, in whole seconds.
            scale = 0;
        }
        boolean isRowVersion = vendor == Vendor.SQL_SERVER && typeName.equals("timestamp");
        boolean nullable = row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
        String byDefault = row.getString("COLUMN_DEF");
        TableColumn.Fill fill =
                TableColumn.Fill.isNone(byDefault) ? TableColumn.Fill.NOTHING : TableColumn.Fill.DEFAULT;
        if ("YES".equals(row.getString("IS_AUTOINCREMENT"))) {
            fill = TableColumn.Fill.COUNTER;
        } else if ("YES".equals(row.getString("IS_GENERATEDCOLUMN")) || isRowVersion) {
            fill = TableColumn.Fill.COMPUTED;
        } else if (byDefault != null && NEXT_VALUE.matcher(byDefault).find()) {
            fill = TableColumn.Fill.CALL;
        }
        size = size > 0 ? size : TableColumn.UNLIMITED;
        return new TableColumn(name, dialect.quote(name), type, typeName, size, scale, nullable, fill);
    }
}
