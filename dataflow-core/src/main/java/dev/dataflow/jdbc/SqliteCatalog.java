package dev.dataflow.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads SQLite's pragmas, and takes a column's type from the words that it was declared with. */
record SqliteCatalog(Dialect dialect) implements Catalog {
    private static final String TABLES = """
            SELECT schema, name FROM pragma_table_list WHERE ?1 IS NULL OR lower(schema) = lower(?1)""";
    private static final String COLUMNS = """
            SELECT *, sum(pk) OVER () AS key_parts FROM pragma_table_xinfo(?, ?) WHERE hidden <> 1 ORDER BY cid""";
    private static final String KEYS = """
            SELECT key, name FROM (
                SELECT '' AS key, name, pk AS place FROM pragma_table_info(?1, ?2) WHERE pk > 0
                UNION ALL
                SELECT i.name, CASE WHEN NOT i.partial THEN c.name END, c.seqno
                FROM pragma_index_list(?1, ?2) i, pragma_index_info(i.name, ?2) c WHERE i."unique")
            ORDER BY key, place""";
    private static final String CASCADES = """
            SELECT t.name FROM pragma_table_list t, pragma_foreign_key_list(t.name, t.schema) k
            WHERE t.schema = ? AND lower(k."table") = lower(?) AND k.on_delete NOT IN ('RESTRICT', 'NO ACTION')""";

    private static final Pattern LIMITS = Pattern.compile("\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\)");
    private static final String NAME = "(?:\"(?:[^\"]|\"\")*\"|`[^`]*`|'[^']*'|\\[[^]]*]|[^\\s(]+)";
    private static final Pattern CREATE_TABLE = Pattern.compile("(?i)CREATE TABLE\\s+" + NAME);
    private static final Pattern CREATE_INDEX =
            Pattern.compile("(?i)CREATE UNIQUE INDEX\\s+" + NAME + "\\s+ON\\s+" + NAME);

    @Override
    public List<TableName> tables(Connection connection, @Nullable String schema) throws SQLException {
        return Sql.query(connection, TABLES, row -> new TableName(row.getString(1), row.getString(2)), schema);
    }

    @Override
    public Table describe(Connection connection, TableName name) throws SQLException {
        List<Column> columns = Sql.query(connection, COLUMNS, this::column, name.table(), name.schema());
        return Table.of(name, dialect, columns, Sql.keys(connection, KEYS, name.table(), name.schema()), Set.of());
    }

    private Column column(ResultSet row) throws SQLException {
        String name = row.getString("name");
        String declared = row.getString("type").toUpperCase(Locale.ROOT);
        ColumnType type = type(declared);
        Matcher limits = LIMITS.matcher(declared);
        int size = Column.UNLIMITED;
        int scale = Column.UNLIMITED;
        if (limits.find()) {
            size = Integer.parseInt(limits.group(1));
            scale = type == ColumnType.DECIMAL ? Integer.parseInt(Objects.toString(limits.group(2), "0")) : size;
        }
        boolean rowId = declared.equals("INTEGER") && row.getInt("pk") == 1 && row.getInt("key_parts") == 1;
        Column.Fill fill = row.getString("dflt_value") == null ? Column.Fill.NOTHING : Column.Fill.DEFAULT;
        if (rowId) {
            fill = Column.Fill.COUNTER;
        } else if (row.getInt("hidden") > 1) {
            fill = Column.Fill.COMPUTED;
        }
        return new Column(
                name, dialect.quote(name), type, declared, size, scale, !rowId && !row.getBoolean("notnull"), fill);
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

    @Override
    public void createLike(Connection connection, Table original, TableName copy) throws SQLException {
        String definitions = "SELECT sql FROM %s WHERE tbl_name = ? AND sql IS NOT NULL ORDER BY type DESC"
                .formatted(copy.sibling("sqlite_master").sql(dialect));
        int indexes = 0;
        for (String definition :
                Sql.texts(connection, definitions, original.name().table())) {
            Matcher table = CREATE_TABLE.matcher(definition);
            Matcher index = CREATE_INDEX.matcher(definition);
            if (table.lookingAt()) {
                Sql.execute(connection, "CREATE TABLE " + copy.sql(dialect) + definition.substring(table.end()));
            } else if (index.lookingAt()) {
                String name = copy.sibling(copy.table() + "_" + indexes++).sql(dialect);
                Sql.execute(
                        connection,
                        "CREATE UNIQUE INDEX %s ON %s%s"
                                .formatted(name, dialect.quote(copy.table()), definition.substring(index.end())));
            }
        }
    }

    @Override
    public List<String> cascadesTo(Connection connection, Table table) throws SQLException {
        return Sql.texts(
                connection, CASCADES, table.name().schema(), table.name().table());
    }
}
