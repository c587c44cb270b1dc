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
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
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
    public List<TableName> referrers(Connection connection, TableName name) throws SQLException {
        return Statements.all(
                        connection.getMetaData().getExportedKeys(connection.getCatalog(), name.schema(), name.table()),
                        row -> new TableName(row.getString("FKTABLE_SCHEM"), row.getString("FKTABLE_NAME")))
                .stream()
                .distinct()
                .toList();
    }

    @Override
    public Optional<String> defaultOf(Connection connection, TableDefinition table, TableColumn column)
            throws SQLException {
        List<String> found = new ArrayList<>();
        StandardColumns.each(connection, table.name(), row -> {
            boolean own = column.name().equals(row.getString("COLUMN_NAME"));
            String value = row.getString("COLUMN_DEF");
            return own && value != null && found.add(value);
        });
        return found.stream().findFirst();
    }

    @Override
    public void createBeside(
            Connection connection,
            TableDefinition original,
            TableName copy,
            String number,
            boolean indexed,
            List<String> own)
            throws SQLException {
        // On H2, two sessions that alter tables at once can wait for each other's locks until one times out.
        synchronized (StandardCatalog.class) {
            define(connection, original, copy, number, own);
        }
    }

    private void define(
            Connection connection, TableDefinition original, TableName copy, String number, List<String> own)
            throws SQLException {
        // A copy may keep a column's NOT NULL, but an expression can always be null.
        String columns = TableColumn.join(
                original.writable(),
                ", ",
                column -> (column.nullable() ? "%s" : "CASE WHEN 1 = 1 THEN %1$s END AS %1$s").formatted(column.sql()));
        String statement = switch (vendor) {
            case DERBY -> "CREATE TABLE %s AS SELECT %s FROM %s WITH NO DATA";
            case HSQLDB -> "CREATE TABLE %s AS (SELECT %s FROM %s) WITH NO DATA";
            case SQL_SERVER -> "SELECT %2$s INTO %1$s FROM %3$s WHERE 1 = 0";
            case ORACLE, OTHER -> "CREATE TABLE %s AS SELECT %s FROM %s WHERE 1 = 0";
        };
        Statements.execute(connection, statement.formatted(copy.sql(dialect), columns, original.sql()));
        for (String column : Stream.concat(
                        Stream.of(number + " " + dialect.types().typeToCreate(ColumnType.BIGINT, 0)), own.stream())
                .toList()) {
            Statements.execute(connection, "ALTER TABLE %s ADD %s".formatted(copy.sql(dialect), column));
        }
        Statements.execute(
                connection,
                "CREATE INDEX %s ON %s (%s)"
                        .formatted(dialect.quote(copy.table() + "_row"), copy.sql(dialect), number));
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
