package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ForeignKey;
import dev.dataflow.jdbc.internal.catalog.TableCatalog;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.catalog.TypeDefinition;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads PostgreSQL's tables, keys and triggers from pg_catalog, which unlike JDBC's metadata shows what COPY would pass by. */
record PostgresCatalog(JdbcDialect dialect) implements TableCatalog {
    /** The tables that hold the rows of the one given: itself, its partitions, and those behind it if it is a view. */
    static final String OWN_TABLES = """
            WITH RECURSIVE parts(part) AS (
                SELECT ?::regclass::oid
                UNION SELECT below FROM parts, unnest(
                    ARRAY(SELECT inhrelid FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
                        WHERE inhparent = part AND relispartition)
                    || ARRAY(SELECT refobjid FROM pg_rewrite r JOIN pg_depend ON classid = r.tableoid AND objid = r.oid
                        WHERE ev_class = part AND ev_type = '1' AND refclassid = 'pg_class'::regclass)) AS below),
            own(tables) AS MATERIALIZED (SELECT array_agg(part) FROM parts)
            """;

    private static final String TABLES = """
            SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND coalesce(lower(nspname) = lower(?), pg_table_is_visible(c.oid))""";
    private static final String KEYS = """
            SELECT indexrelid, CASE WHEN indpred IS NULL AND indisvalid THEN attname END
            FROM pg_index CROSS JOIN unnest(indkey) WITH ORDINALITY AS part(number, place)
            LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number
            WHERE indrelid = ?::regclass AND indisunique AND place <= indnkeyatts
            ORDER BY NOT indisprimary, indexrelid, place""";
    /** In a trigger's type, 1 is FOR EACH ROW, 2 BEFORE, 64 INSTEAD OF, 4 INSERT and 16 UPDATE. */
    private static final String TRAITS = OWN_TABLES + """
            SELECT trait FROM own, pg_class c, LATERAL (VALUES
                ('STATEMENTS_ONLY', relkind NOT IN ('r', 'p') OR relrowsecurity OR relhasrules),
                ('DEFERRED_CONSTRAINTS', EXISTS (SELECT FROM pg_constraint WHERE conrelid = ANY (tables) AND condeferred)),
                ('NO_ON_CONFLICT', EXISTS (SELECT FROM pg_index
                  WHERE indrelid = c.oid AND (NOT indimmediate OR indisunique AND indisexclusion))),
                ('NOT_LOCKABLE', relkind NOT IN ('r', 'p') OR NOT has_table_privilege(c.oid, 'INSERT')),
                ('TRIGGERS', EXISTS (SELECT FROM pg_trigger WHERE tgrelid = ANY (tables) AND NOT tgisinternal)),
                ('DROPS_ROWS', EXISTS (SELECT FROM pg_trigger
                  WHERE tgrelid = ANY (tables) AND tgtype & 1 > 0 AND tgtype & 66 > 0 AND tgtype & 20 > 0)
                OR EXISTS (SELECT FROM pg_rewrite WHERE ev_class = ANY (tables) AND is_instead AND ev_type IN ('2', '3'))),
                ('INHERITED', relkind = 'r' AND relhassubclass),
                ('SEPARATE_ROWS', relkind = 'r' AND NOT relhassubclass AND NOT EXISTS (
                  SELECT FROM pg_constraint WHERE conrelid = c.oid AND (contype = 'x' OR confrelid = c.oid))
                AND NOT EXISTS (SELECT FROM pg_index JOIN pg_collation l ON l.oid = ANY (indcollation::oid[])
                  WHERE indrelid = c.oid AND indisunique AND NOT collisdeterministic)
                    AND NOT EXISTS (SELECT FROM pg_index
                        WHERE indrelid = c.oid AND pg_get_indexdef(indexrelid) LIKE '%NULLS NOT DISTINCT%')),
              ('NO_TEMPORARY_TABLES', NOT has_database_privilege(current_database(), 'TEMP'))) AS traits(trait, holds)
            WHERE c.oid = ?::regclass AND holds""";

    private static final String LOOSE_COLUMNS = """
            SELECT attname, max(CASE WHEN collisdeterministic OR l.oid = attcollation THEN ''
                ELSE format(' COLLATE %s.%I', collnamespace::regnamespace, collname) END)
            FROM pg_index CROSS JOIN unnest(indkey::int2[], indcollation::oid[], indclass::oid[]) AS part(number, rules, class)
            JOIN pg_attribute ON attrelid = indrelid AND attnum = number
            JOIN pg_collation l ON l.oid = rules JOIN pg_opclass o ON o.oid = class
            WHERE indrelid = ?::regclass AND indisunique AND (NOT collisdeterministic OR opcname LIKE 'citext%')
            GROUP BY attname""";

    private static final String SHAPE = """
            SELECT concat_ws(' ', c.oid, relhasrules, relrowsecurity, relhassubclass,
                ARRAY(SELECT (attname, atttypid, atttypmod, attcollation, attnotnull, atthasdef, attidentity, attgenerated)
                    FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum),
                ARRAY(SELECT d.oid FROM pg_attrdef d WHERE adrelid = c.oid ORDER BY 1),
                ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid = c.oid AND indisunique ORDER BY 1),
                ARRAY(SELECT t.oid FROM pg_trigger t WHERE NOT tgisinternal
                    AND tgrelid = ANY (c.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid))) ORDER BY 1))
            FROM pg_class c WHERE c.oid = ?::regclass""";

    /** A row of the catalog gets another xmin whenever it is changed. */
    private static final String STAMP = """
            SELECT concat_ws(' ', current_database(), current_user, c.oid, c.xmin,
                ARRAY(SELECT a.xmin FROM pg_attribute a WHERE attrelid = c.oid AND attnum > 0),
                ARRAY(SELECT i.xmin FROM pg_index i WHERE indrelid = c.oid),
                ARRAY(SELECT d.xmin FROM pg_depend d WHERE refclassid = 'pg_class'::regclass AND refobjid = c.oid))
            FROM pg_class c WHERE c.oid = to_regclass(?)""";

    @Override
    public Optional<String> stamp(Connection connection, TableName typed, TableDefinition earlier) throws SQLException {
        // The stamp tells nothing of other tables, of a type's fields or of the session's currency.
        if (!earlier.has(TableDefinition.Trait.SEPARATE_ROWS)
                || earlier.columns().stream()
                        .anyMatch(column ->
                                column.anyPart(part -> part.definition().kind() == TypeDefinition.Kind.COMPOSITE
                                        || part.definition().money() != null))) {
            return Optional.empty();
        }
        return Statements.texts(connection, STAMP, typed.sql(dialect)).stream().findFirst();
    }

    @Override
    public List<TableName> tables(Connection connection, @Nullable String schema) throws SQLException {
        return Statements.query(connection, TABLES, row -> new TableName(row.getString(1), row.getString(2)), schema);
    }

    @Override
    public TableDefinition describe(Connection connection, TableName name) throws SQLException {
        String sql = name.sql(dialect);
        List<TableDefinition.Trait> traits =
                Statements.query(connection, TRAITS, row -> TableDefinition.Trait.valueOf(row.getString(1)), sql, sql);
        List<TableColumn> columns = new PostgresColumns(dialect, connection).of(sql);
        Collection<List<String>> keys = Statements.keys(connection, KEYS, sql);
        Map<String, String> loose = Statements.pairs(connection, LOOSE_COLUMNS, sql);
        return TableDefinition.of(name, dialect, columns, keys, Set.copyOf(traits), loose);
    }

    @Override
    public List<ForeignKey> foreignKeys(Connection connection, TableName name) throws SQLException {
        return ForeignKey.query(connection, """
                SELECT k.oid, own.attname, nspname, relname, other.attname
                FROM pg_constraint k CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY AS part(number, referenced, place)
                JOIN pg_class c ON c.oid = confrelid JOIN pg_namespace n ON n.oid = relnamespace
                JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = number
                JOIN pg_attribute other ON other.attrelid = confrelid AND other.attnum = referenced
                WHERE conrelid = ?::regclass AND contype = 'f'
                  AND NOT EXISTS (SELECT FROM pg_constraint whole WHERE whole.oid = k.conparentid AND whole.conrelid = k.conrelid)
                ORDER BY k.oid, place""", name.sql(dialect));
    }

    @Override
    public List<TableName> referrers(Connection connection, TableName name) throws SQLException {
        return Statements.query(
                connection, """
        SELECT DISTINCT nspname, relname FROM pg_constraint JOIN pg_class c ON c.oid = conrelid
        JOIN pg_namespace n ON n.oid = relnamespace WHERE confrelid = ?::regclass AND conparentid = 0
                          AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')""", row -> new TableName(row.getString(1), row.getString(2)), name.sql(dialect));
    }

    @Override
    public Optional<String> defaultOf(Connection connection, TableDefinition table, TableColumn column)
            throws SQLException {
        return Statements.texts(connection, """
        SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
        WHERE adrelid = ?::regclass AND attname = ?""", table.sql(), column.name()).stream()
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
        // A domain may refuse null. A CASE has its base type.
        List<String> domains = Statements.texts(
                connection,
                "SELECT attname FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = ?::regclass AND typtype = 'd'",
                original.sql());
        String columns = TableColumn.join(
                original.writable(),
                ", ",
                column -> domains.contains(column.name())
                        ? "CASE WHEN true THEN %1$s END AS %1$s".formatted(column.sql())
                        : column.sql());
        Statements.execute(
                connection,
                "CREATE UNLOGGED TABLE %1$s WITH (autovacuum_enabled = off) AS SELECT %2$s FROM %3$s WITH NO DATA; ALTER TABLE %1$s ADD %4$s bigint%5$s, ADD %6$s"
                        .formatted(
                                copy.sql(dialect),
                                columns,
                                original.sql(),
                                number,
                                indexed ? " PRIMARY KEY" : "",
                                String.join(", ADD ", own)));
    }

    @Override
    public String shape(Connection connection, TableName name) throws SQLException {
        return Statements.texts(connection, SHAPE, name.sql(dialect)).get(0);
    }

    @Override
    public String lockedShape(Connection connection, LoadPlan load) throws SQLException {
        TableDefinition table = load.table();
        // A write of no rows would fire statement triggers. Parsing one takes the same lock, and needs no right.
        String lock = table.has(TableDefinition.Trait.NOT_LOCKABLE)
                ? "PREPARE dataflow_lock AS INSERT INTO %s DEFAULT VALUES; DEALLOCATE dataflow_lock;"
                : "LOCK TABLE ONLY %s IN ROW EXCLUSIVE MODE;";
        return Statements.textAfter(connection, lock.formatted(table.sql()) + SHAPE, table.sql());
    }

    /** Numbering the rows would double the time that it takes to copy them. */
    @Override
    public String unindexedNumber() {
        return "1";
    }
}
