package dev.dataflow.jdbc.internal.sqlite;

import static java.util.stream.Collectors.toSet;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.ForeignKey;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads SQLite's tables, columns and keys from its pragmas. */
record SqliteCatalog(JdbcDialect dialect) implements TableCatalog {
    private static final String TABLES = """
            SELECT schema, name FROM pragma_table_list WHERE ?1 IS NULL OR lower(schema) = lower(?1)""";
    private static final String COLUMNS = """
            SELECT *, sum(pk) OVER () AS key_parts FROM pragma_table_xinfo(?, ?) WHERE hidden <> 1 ORDER BY cid""";

    private static final Pattern LIMITS = Pattern.compile("\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\)");

    private static final String KEYS = """
            SELECT key, name FROM (
                SELECT '' AS key, name, pk AS place FROM pragma_table_info(?1, ?2) WHERE pk > 0
                UNION ALL
                SELECT i.name, CASE WHEN NOT i.partial THEN c.name END, c.seqno
                FROM pragma_index_list(?1, ?2) i, pragma_index_info(i.name, ?2) c WHERE i."unique")
            ORDER BY key, place""";
    private static final String LOOSE_COLUMNS = """
            SELECT c.name, ' COLLATE ' || c.coll FROM pragma_index_list(?1, ?2) i, pragma_index_xinfo(i.name, ?2) c
            WHERE i."unique" AND c.key AND c.name IS NOT NULL AND upper(c.coll) <> 'BINARY'\
            """;

    /** No pragma shows these, so they are looked for in the definitions. */
    private static final Map<TableDefinition.Trait, Pattern> TRAITS = Map.of(
            TableDefinition.Trait.DROPS_ROWS, Pattern.compile("(?i)\\b(RAISE\\s*\\(\\s*|ON\\s+CONFLICT\\s+)IGNORE\\b"),
            TableDefinition.Trait.HARMFUL_CONFLICT_CLAUSE,
                    Pattern.compile("(?i)\\bON\\s+CONFLICT\\s+(REPLACE|ROLLBACK)\\b"),
            TableDefinition.Trait.DEFERRED_CONSTRAINTS,
                    Pattern.compile("(?i)(?<!NOT\\s)\\bDEFERRABLE\\s+INITIALLY\\s+DEFERRED\\b"));

    @Override
    public List<TableName> tables(Connection connection, @Nullable String schema) throws SQLException {
        return Statements.query(connection, TABLES, row -> new TableName(row.getString(1), row.getString(2)), schema);
    }

    @Override
    public TableDefinition describe(Connection connection, TableName name) throws SQLException {
        List<TableColumn> columns = Statements.query(connection, COLUMNS, this::column, name.table(), name.schema());
        String definitions = shape(connection, name);
        // What a view's triggers write is not counted, so all its rows would seem to be dropped.
        Set<TableDefinition.Trait> traits = TRAITS.entrySet().stream()
                .filter(trait -> !definitions.startsWith("CREATE VIEW")
                        && trait.getValue().matcher(definitions).find())
                .map(Map.Entry::getKey)
                .collect(toSet());
        Collection<List<String>> keys = Statements.keys(connection, KEYS, name.table(), name.schema());
        Map<String, String> loose = Statements.pairs(connection, LOOSE_COLUMNS, name.table(), name.schema());
        return TableDefinition.of(name, dialect, columns, keys, traits, loose);
    }

    private TableColumn column(ResultSet row) throws SQLException {
        String name = row.getString("name");
        String declared = row.getString("type").toUpperCase(Locale.ROOT);
        ColumnType type = SqliteTypes.declaredAs(declared);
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
        boolean nullable = !rowId && !row.getBoolean("notnull");
        return new TableColumn(name, dialect.quote(name), type, declared, size, scale, nullable, fill);
    }

    @Override
    public List<ForeignKey> foreignKeys(Connection connection, TableName name) throws SQLException {
        return ForeignKey.query(connection, """
                SELECT id, "from", ?2, "table", "to" FROM pragma_foreign_key_list(?1, ?2) ORDER BY id, seq""", name.table(), name.schema());
    }

    @Override
    public List<TableName> referrers(Connection connection, TableName name) throws SQLException {
        return Statements.query(connection, """
        SELECT DISTINCT t.name FROM pragma_table_list t, pragma_foreign_key_list(t.name, t.schema) k
        WHERE t.schema = ? AND lower(k."table") = lower(?)""", row -> name.sibling(row.getString(1)), name.schema(), name.table());
    }

    @Override
    public Optional<String> defaultOf(Connection connection, TableDefinition table, TableColumn column)
            throws SQLException {
        return Statements.texts(
                        connection,
                        "SELECT dflt_value FROM pragma_table_xinfo(?, ?) WHERE name = ? AND dflt_value IS NOT NULL",
                        table.name().table(),
                        table.name().schema(),
                        column.name())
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
        // Outside a strict table, ANY would make numbers of text.
        String columns = TableColumn.join(
                original.writable(),
                ", ",
                column -> column.sql() + " " + (column.typeName().equals("ANY") ? "" : column.typeName()));
        Statements.execute(
                connection,
                "CREATE TABLE %s (%s INTEGER PRIMARY KEY, %s, %s)"
                        .formatted(copy.sql(dialect), number, String.join(", ", own), columns));
    }

    @Override
    public String shape(Connection connection, TableName name) throws SQLException {
        return String.join(";", definitions(connection, name));
    }

    static boolean hasTriggers(TableDefinition table) {
        return table.shape().contains("CREATE TRIGGER");
    }

    /** The statements that made the table, its triggers and its indexes. A view's comes first, a table's before its indexes. */
    private List<String> definitions(Connection connection, TableName name) throws SQLException {
        return Statements.texts(
                connection,
                "SELECT sql FROM %s WHERE tbl_name = ? COLLATE NOCASE AND sql IS NOT NULL ORDER BY type DESC, name"
                        .formatted(name.sibling("sqlite_master").sql(dialect)),
                name.table());
    }
}
