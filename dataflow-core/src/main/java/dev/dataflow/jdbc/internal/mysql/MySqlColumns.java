package dev.dataflow.jdbc.internal.mysql;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** Reads a table's columns from information_schema, since the two drivers' metadata differ and hide some types. */
record MySqlColumns(JdbcDialect dialect) {
    private static final String COLUMNS = """
            SELECT column_name, data_type, column_type, is_nullable, column_default, extra,
                   coalesce(character_maximum_length, numeric_precision) AS size,
                   coalesce(numeric_scale, datetime_precision) AS scale
            FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position""";

    List<TableColumn> of(Connection connection, TableName name) throws SQLException {
        return Statements.query(connection, COLUMNS, this::column, name.schema(), name.table());
    }

    private TableColumn column(ResultSet row) throws SQLException {
        String name = row.getString("column_name");
        String declared = row.getString("column_type");
        String typeName = row.getString("data_type");
        String extra = row.getString("extra").toLowerCase(Locale.ROOT);
        TableColumn.Fill fill = TableColumn.Fill.byDefault(row.getString("column_default"));
        if (extra.contains("auto_increment")) {
            fill = TableColumn.Fill.COUNTER;
        } else if (extra.contains("virtual generated") || extra.contains("stored generated")) {
            fill = TableColumn.Fill.COMPUTED;
        }
        boolean nullable = row.getString("is_nullable").equals("YES");
        return new TableColumn(
                name,
                dialect.quote(name),
                type(typeName, declared),
                typeName.equals("enum") || typeName.equals("set") ? declared : typeName,
                Statements.limit(row, "size"),
                Statements.limit(row, "scale"),
                nullable,
                fill,
                extra.contains("invisible"));
    }

    static boolean isGeometry(String name) {
        return name.matches("geom.*|(multi)?(point|linestring|polygon)");
    }

    static ColumnType type(String name, String declared) {
        return switch (name) {
            case "tinyint" -> declared.startsWith("tinyint(1)") ? ColumnType.FLAG : ColumnType.BIGINT;
            case "smallint", "mediumint", "int" -> ColumnType.BIGINT;
            case "bigint" -> declared.contains("unsigned") ? ColumnType.DECIMAL : ColumnType.BIGINT;
            case "bit" -> declared.equals("bit(1)") ? ColumnType.BOOLEAN : ColumnType.BINARY;
            case "decimal" -> ColumnType.DECIMAL;
            // FLOAT(7,2) rounds as a decimal does.
            case "float" -> declared.contains(",") ? ColumnType.DECIMAL : ColumnType.REAL;
            case "double" -> declared.contains(",") ? ColumnType.DECIMAL : ColumnType.DOUBLE;
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> ColumnType.TEXT;
            case "json" -> ColumnType.JSON;
            case "date" -> ColumnType.DATE;
            case "time" -> ColumnType.TIME;
            case "datetime" -> ColumnType.TIMESTAMP;
            case "timestamp" -> ColumnType.INSTANT;
            case "uuid" -> ColumnType.UUID;
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> ColumnType.BINARY;
            // The server's own bytes, with the SRID, are the one form that it both gives and takes.
            default -> isGeometry(name) || name.equals("vector") ? ColumnType.BINARY : ColumnType.OTHER;
        };
    }
}
