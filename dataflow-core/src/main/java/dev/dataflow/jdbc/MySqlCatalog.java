package dev.dataflow.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads information_schema, since the two drivers' metadata differ and hide some types. */
record MySqlCatalog(Dialect dialect) implements Catalog {
    private static final String TABLES = """
            SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema = ?""";
    private static final String SCHEMAS = """
            SELECT schema_name FROM information_schema.schemata WHERE lower(schema_name) = lower(coalesce(?, database()))
            AND (? IS NOT NULL OR schema_name = CAST(database() AS BINARY))""";
    private static final String COLUMNS = """
            SELECT column_name, data_type, column_type, is_nullable, column_default, extra,
                   coalesce(character_maximum_length, numeric_precision) AS size,
                   coalesce(numeric_scale, datetime_precision) AS scale
            FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position""";
    private static final String KEYS = """
            SELECT index_name, CASE WHEN sub_part IS NULL THEN column_name END FROM information_schema.statistics
            WHERE table_schema = ? AND table_name = ? AND non_unique = 0
            ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index""";
    /** InnoDB locks gaps between the entries of any unique key but the primary one, and the whole table for a counter. */
    private static final String TRAITS = """
            SELECT CASE WHEN t.engine IS NULL THEN 'STATEMENTS_ONLY' ELSE 'NOT_TRANSACTIONAL' END
            FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = t.engine
            WHERE table_schema = ? AND table_name = ? AND NOT e.transactions <=> 'YES'
            UNION SELECT 'TRIGGERS' FROM information_schema.triggers
            WHERE event_object_schema = ? AND event_object_table = ?
            UNION SELECT 'SEPARATE_ROWS' FROM information_schema.tables
            WHERE table_schema = ? AND table_name = ? AND engine = 'InnoDB' AND auto_increment IS NULL
              AND table_type = 'BASE TABLE' AND version() LIKE '%MariaDB%'
              AND EXISTS (SELECT 1 FROM information_schema.statistics
                WHERE table_schema = ? AND table_name = ? AND index_name = 'PRIMARY')
              AND NOT EXISTS (SELECT 1 FROM information_schema.columns
                WHERE table_schema = ? AND table_name = ? AND extra LIKE '%on update%')
              AND NOT EXISTS (SELECT 1 FROM information_schema.referential_constraints
                WHERE constraint_schema = ? AND table_name = ? AND referenced_table_name = table_name)""";

    private static final String CASCADES = """
            SELECT table_name FROM information_schema.referential_constraints
            WHERE unique_constraint_schema = ? AND referenced_table_name = ? AND delete_rule NOT IN ('RESTRICT', 'NO ACTION')""";

    @Override
    public List<TableName> tables(Connection connection, @Nullable String schema) throws SQLException {
        List<TableName> tables = new ArrayList<>();
        for (String found : Sql.texts(connection, SCHEMAS, schema, schema)) {
            tables.addAll(
                    Sql.query(connection, TABLES, row -> new TableName(row.getString(1), row.getString(2)), found));
        }
        return tables;
    }

    @Override
    public Table describe(Connection connection, TableName name) throws SQLException {
        Object[] names = Stream.generate(() -> Arrays.asList(name.schema(), name.table()))
                .flatMap(List::stream)
                .limit(TRAITS.chars().filter(character -> character == '?').count())
                .toArray();
        Set<Table.Trait> traits =
                Set.copyOf(Sql.query(connection, TRAITS, row -> Table.Trait.valueOf(row.getString(1)), names));

        List<Column> columns = Sql.query(connection, COLUMNS, this::column, name.schema(), name.table());
        return Table.of(name, dialect, columns, Sql.keys(connection, KEYS, name.schema(), name.table()), traits);
    }

    private Column column(ResultSet row) throws SQLException {
        String name = row.getString("column_name");
        String declared = row.getString("column_type");
        String typeName = row.getString("data_type");
        String extra = row.getString("extra").toLowerCase(Locale.ROOT);
        Column.Fill fill = Column.Fill.byDefault(row.getString("column_default"));
        if (extra.contains("auto_increment")) {
            fill = Column.Fill.COUNTER;
        } else if (extra.contains("virtual generated") || extra.contains("stored generated")) {
            fill = Column.Fill.COMPUTED;
        }
        boolean nullable = row.getString("is_nullable").equals("YES");
        return new Column(
                name,
                dialect.quote(name),
                type(typeName, declared),
                typeName.equals("enum") || typeName.equals("set") ? declared : typeName,
                Sql.limit(row, "size"),
                Sql.limit(row, "scale"),
                nullable,
                fill);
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
            default -> ColumnType.OTHER;
        };
    }

    @Override
    public void createLike(Connection connection, Table original, TableName copy) throws SQLException {
        Sql.execute(connection, "CREATE TABLE %s LIKE %s".formatted(copy.sql(dialect), original.sql()));
    }

    @Override
    public List<String> cascadesTo(Connection connection, Table table) throws SQLException {
        return Sql.texts(
                connection, CASCADES, table.name().schema(), table.name().table());
    }
}
