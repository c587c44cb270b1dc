package dev.dataflow.jdbc.internal.sqlite;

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
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a table's columns from SQLite, and takes each one's type from the words that it was declared with. */
record SqliteColumns(JdbcDialect dialect) {
    private static final String COLUMNS = """
            SELECT *, sum(pk) OVER () AS key_parts FROM pragma_table_xinfo(?, ?) WHERE hidden <> 1 ORDER BY cid""";

    private static final Pattern LIMITS = Pattern.compile("\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\)");

    List<TableColumn> of(Connection connection, TableName name) throws SQLException {
        return Statements.query(connection, COLUMNS, this::column, name.table(), name.schema());
    }

    private TableColumn column(ResultSet row) throws SQLException {
        String name = row.getString("name");
        String declared = row.getString("type").toUpperCase(Locale.ROOT);
        ColumnType type = type(declared);
        Matcher limits = LIMITS.matcher(declared);
        int size = TableColumn.UNLIMITED;
        int scale = TableColumn.UNLIMITED;
        if (limits.find()) {
            size = Integer.parseInt(limits.group(1));
            scale = type == ColumnType.DECIMAL ? Integer.parseInt(Objects.toString(limits.group(2), "0")) : size;
        }
        boolean rowId = declared.equals("INTEGER") && row.getInt("pk") == 1 && row.getInt("key_parts") == 1;
        TableColumn.Fill fill = TableColumn.Fill.isNone(row.getString("dflt_value"))
                ? TableColumn.Fill.NOTHING
                : TableColumn.Fill.DEFAULT;
        if (rowId) {
            fill = TableColumn.Fill.COUNTER;
        } else if (row.getInt("hidden") > 1) {
            fill = TableColumn.Fill.COMPUTED;
        }
        return new TableColumn(
                name,
                dialect.quote(name),
                type,
                declared,
                size,
                scale,
                !rowId && !row.getBoolean("notnull"),
                fill,
                /* invisible= */ false);
    }

    /** Follows SQLite's own rules of affinity, in their order, and then tells apart what it calls numeric. */
    static ColumnType type(String declared) {
        if (declared.contains("INT")) {
            return ColumnType.BIGINT;
        } else if (declared.matches(".*(CHAR|CLOB|TEXT).*")) {
            return ColumnType.TEXT;
        } else if (declared.contains("BLOB")) {
            return ColumnType.BINARY;
        } else if (declared.matches(".*(REAL|FLOA|DOUB).*")) {
            return ColumnType.DOUBLE;
        } else if (declared.matches("TIMESTAMP(TZ.*|.* WITH TIME ZONE)")) {
            return ColumnType.INSTANT;
        }
        return switch (declared.replaceFirst("[ (].*", "")) {
            case "BOOL", "BOOLEAN" -> ColumnType.FLAG;
            case "DECIMAL", "NUMERIC" -> ColumnType.DECIMAL;
            case "DATE" -> ColumnType.DATE;
            case "TIME" -> ColumnType.TIME;
            case "DATETIME", "TIMESTAMP" -> ColumnType.TIMESTAMP;
            case "UUID" -> ColumnType.UUID;
            case "JSON" -> ColumnType.JSON;
            default -> ColumnType.ANY;
        };
    }
}
