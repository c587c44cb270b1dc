package dev.dataflow.jdbc.internal.mysql;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ForeignKey;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.catalog.TypeDefinition;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the tables, columns and keys of MariaDB and MySQL from information_schema, since the two drivers' metadata
 * differ and hide some types.
 */
record MySqlCatalog(JdbcDialect dialect) implements TableCatalog {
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

    /** Even the usual binary collations ignore trailing spaces. */
    private static final String LOOSE_COLUMNS = """
            SELECT column_name, '' FROM information_schema.columns WHERE table_schema = ? AND table_name = ?
            AND data_type IN ('char', 'varchar') AND collation_name NOT REGEXP '(nopad|0900)_bin$'\
            """;

    @Override
    public List<TableName> tables(Connection connection, @Nullable String schema) throws SQLException {
        List<TableName> tables = new ArrayList<>();
        for (String found : Statements.texts(connection, SCHEMAS, schema, schema)) {
            tables.addAll(Statements.query(
                    connection, TABLES, row -> new TableName(row.getString(1), row.getString(2)), found));
        }
        return tables;
    }

    @Override
    public TableDefinition describe(Connection connection, TableName name) throws SQLException {
        Object[] names = Stream.generate(() -> Arrays.asList(name.schema(), name.table()))
                .flatMap(List::stream)
                .limit(TRAITS.chars().filter(character -> character == '?').count())
                .toArray();
        Set<TableDefinition.Trait> traits = Set.copyOf(
                Statements.query(connection, TRAITS, row -> TableDefinition.Trait.valueOf(row.getString(1)), names));

        List<TableColumn> columns = Statements.query(connection, COLUMNS, this::column, name.schema(), name.table());
        Collection<List<String>> keys = Statements.keys(connection, KEYS, name.schema(), name.table());
        Map<String, String> loose = Statements.pairs(connection, LOOSE_COLUMNS, name.schema(), name.table());
        return TableDefinition.of(name, dialect, columns, keys, traits, loose);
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

        return new TableColumn(
                name,
                dialect.quote(name),
                MySqlTypes.named(typeName, declared),
                typeName.equals("enum") || typeName.equals("set") ? declared : typeName,
                Statements.limit(row, "size"),
                Statements.limit(row, "scale"),
                row.getString("is_nullable").equals("YES"),
                fill,
                extra.contains("invisible"),
                TypeDefinition.PLAIN);
    }

    @Override
    public List<ForeignKey> foreignKeys(Connection connection, TableName name) throws SQLException {
        return ForeignKey.query(connection, """
                SELECT constraint_name, column_name, referenced_table_schema, referenced_table_name, referenced_column_name
                FROM information_schema.key_column_usage
                WHERE table_schema = ? AND table_name = ? AND referenced_table_name IS NOT NULL
                ORDER BY constraint_name, ordinal_position""", name.schema(), name.table());
    }

    @Override
    public List<TableName> referrers(Connection connection, TableName name) throws SQLException {
        return Statements.query(
                connection, """
        SELECT DISTINCT constraint_schema, table_name FROM information_schema.referential_constraints
        WHERE unique_constraint_schema = ? AND referenced_table_name = ?""", row -> new TableName(row.getString(1), row.getString(2)), name.schema(), name.table());
    }

    /** MariaDB lists a default as SQL. MySQL lists a literal as it is, but for a BIT, and an expression with escaped quotes. */
    @Override
    public Optional<String> defaultOf(Connection connection, TableDefinition table, TableColumn column)
            throws SQLException {
        return Statements.texts(
                        connection, """
        SELECT CASE WHEN data_type = 'bit' THEN concat(column_default, ' + 0')
                    WHEN version() LIKE '%MariaDB%' THEN column_default
                    WHEN extra LIKE '%DEFAULT_GENERATED%' THEN replace(column_default, char(92, 39), char(39))
                    ELSE quote(column_default) END
        FROM information_schema.columns
        WHERE table_schema = ? AND table_name = ? AND column_name = ? AND column_default IS NOT NULL""", table.name().schema(), table.name().table(), column.name())
                .stream()
                .findFirst();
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
        // The outer join lets each column be null.
        Statements.execute(
                connection,
                "CREATE TABLE %s (%s BIGINT NOT NULL DEFAULT 0 PRIMARY KEY, %s) ENGINE = InnoDB AS SELECT %s FROM (SELECT 1) one LEFT JOIN %s t ON 1 = 0 WHERE 1 = 0"
                        .formatted(
                                copy.sql(dialect),
                                number,
                                String.join(", ", own),
                                TableColumn.join(original.writable(), ", ", column -> "t." + column.sql()),
                                original.sql()));
        // It does not give them a default.
        String defaults = TableColumn.join(
                original.writable().stream()
                        .filter(column -> !column.nullable())
                        .toList(),
                ", ",
                column -> "ALTER %s SET DEFAULT NULL".formatted(column.sql()));
        Statements.execute(connection, "ALTER TABLE %s %s".formatted(copy.sql(dialect), defaults));
    }

    @Override
    public String shape(Connection connection, TableName name) throws SQLException {
        return Statements.query(connection, "SHOW FULL COLUMNS FROM " + name.sql(dialect), Statements::fields)
                .toString();
    }
}
