package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.ForeignKey;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads tables and keys from JDBC's own metadata, for a database without a dialect. */
record StandardCatalog(JdbcDialect dialect, Vendor vendor) implements TableCatalog {

    @Override
    public List<TableName> tables(Connection connection, @Nullable String schema) throws SQLException {
        String wanted = schema == null ? connection.getSchema() : schema;
        ResultSet tables = connection.getMetaData().getTables(connection.getCatalog(), null, "%", null);
        return Statements.all(tables, StandardCatalog::tableOf).stream()
                .filter(name -> wanted == null || wanted.equalsIgnoreCase(name.schema()))
                .toList();
    }

    static TableName tableOf(ResultSet row) throws SQLException {
        return new TableName(row.getString("TABLE_SCHEM"), row.getString("TABLE_NAME"));
    }

    @Override
    public TableDefinition describe(Connection connection, TableName name) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        String catalog = connection.getCatalog();
        List<TableColumn> columns = new StandardColumns(dialect, vendor).of(connection, name);

        Map<Integer, String> primary = new TreeMap<>();
        Statements.all(
                metadata.getPrimaryKeys(catalog, name.schema(), name.table()),
                row -> primary.put(row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME")));
        Map<String, List<String>> keys = new LinkedHashMap<>();
        if (!primary.isEmpty()) {
            keys.put("", List.copyOf(primary.values()));
        }
        Statements.all(metadata.getIndexInfo(catalog, name.schema(), name.table(), true, true), row -> {
            String index = row.getString("INDEX_NAME");
            String column = row.getString("COLUMN_NAME");
            return index != null
                    && keys.computeIfAbsent(index, any -> new ArrayList<>())
                            .add(row.getString("FILTER_CONDITION") == null ? column : "");
        });
        // JDBC does not show collations. Text of a fixed length is left out, since it comes back padded.
        Map<String, String> loose = new HashMap<>();
        columns.stream()
                .filter(column -> column.type() == ColumnType.TEXT
                        && column.typeName().toUpperCase(Locale.ROOT).contains("VAR"))
                .forEach(column -> loose.put(column.name(), ""));
        return TableDefinition.of(name, dialect, columns, keys.values(), Set.of(), loose);
    }

    @Override
    public List<ForeignKey> foreignKeys(Connection connection, TableName name) throws SQLException {
        return ForeignKey.of(Statements.all(
                connection.getMetaData().getImportedKeys(connection.getCatalog(), name.schema(), name.table()),
                row -> new ForeignKey.Part(
                        String.valueOf(row.getString("FK_NAME")),
                        row.getString("FKCOLUMN_NAME"),
                        new TableName(row.getString("PKTABLE_SCHEM"), row.getString("PKTABLE_NAME")),
                        row.getString("PKCOLUMN_NAME"))));
    }

    @Override
    public void createLike(Connection connection, TableDefinition original, TableName copy) throws SQLException {
        String sql = copy.sql(dialect);
        Statements.execute(connection, emptyCopy(original, sql));
        for (List<TableColumn> key : original.keys()) {
            if (original.writable().containsAll(key)) {
                Statements.execute(connection, "ALTER TABLE %s ADD UNIQUE (%s)".formatted(sql, TableColumn.list(key)));
            }
        }
        for (TableColumn column : original.columns()) {
            if (column.isRequired()) {
                Statements.execute(
                        connection, "ALTER TABLE %s ADD CHECK (%s IS NOT NULL)".formatted(sql, column.sql()));
            }
        }
        List<String> defaults = new ArrayList<>();
        String setting = switch (vendor) {
            case ORACLE -> "MODIFY %s DEFAULT %s";
            case SQL_SERVER -> "ADD DEFAULT %2$s FOR %1$s";
            default -> "ALTER COLUMN %s SET DEFAULT %s";
        };
        StandardColumns.each(connection, original.name(), row -> {
            String column = dialect.quote(row.getString("COLUMN_NAME"));
            String value = row.getString("COLUMN_DEF");
            return value != null
                    && original.columns().stream().anyMatch(own -> own.sql().equals(column) && !isGenerated(own))
                    && defaults.add(setting.formatted(column, value));
        });
        for (String change : defaults) {
            Statements.execute(connection, "ALTER TABLE %s %s".formatted(sql, change));
        }
    }

    private String emptyCopy(TableDefinition original, String copy) {
        // A copy may keep a column's NOT NULL without what fills it, but an expression can always be null.
        String columns = TableColumn.join(original.columns(), ", ", column -> {
            boolean keepsCounter = vendor == Vendor.SQL_SERVER && column.fill() == TableColumn.Fill.COUNTER;
            return isGenerated(column) && !keepsCounter
                    ? "NULLIF(%1$s, %1$s) AS %1$s".formatted(column.sql())
                    : column.sql();
        });
        String statement = switch (vendor) {
            case DERBY -> "CREATE TABLE %s AS SELECT %s FROM %s WITH NO DATA";
            case HSQLDB -> "CREATE TABLE %s AS (SELECT %s FROM %s) WITH NO DATA";
            case SQL_SERVER -> "SELECT %2$s INTO %1$s FROM %3$s WHERE 1 = 0";
            case ORACLE, OTHER -> "CREATE TABLE %s AS SELECT %s FROM %s WHERE 1 = 0";
        };
        return statement.formatted(copy, columns, original.sql());
    }

    private static boolean isGenerated(TableColumn column) {
        return column.fill() == TableColumn.Fill.COUNTER || column.fill() == TableColumn.Fill.COMPUTED;
    }

    @Override
    public String shape(Connection connection, TableName name) throws SQLException {
        List<List<String>> columns = new ArrayList<>();
        StandardColumns.each(connection, name, row -> columns.add(Statements.fields(row)));
        return columns.toString();
    }

    @Override
    public boolean locksShape() {
        return false;
    }
}
