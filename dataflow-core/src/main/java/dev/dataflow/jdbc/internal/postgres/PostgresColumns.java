package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TypeDefinition;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Reads a table's columns from pg_catalog, which unlike JDBC's metadata shows what is behind a domain. */
record PostgresColumns(JdbcDialect dialect, Connection connection) {
    private static final String COLUMNS = """
            WITH RECURSIVE typed AS (
                SELECT attnum AS place, atttypid AS base, atttypmod AS modifier, NULL::text AS inherited
                FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped
                UNION ALL
                SELECT place, typbasetype, typtypmod, coalesce(inherited, typdefault COLLATE "default")
                FROM typed JOIN pg_type t ON t.oid = base WHERE typtype = 'd')
            SELECT attname, format_type(atttypid, -1) AS declared, base, typname, typtype, typelem, typdelim, modifier,
                   typcategory, attnotnull,
                   attidentity, attgenerated, coalesce((SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
                     WHERE adrelid = attrelid AND adnum = attnum), inherited) AS fallback,
                   EXISTS (SELECT FROM pg_collation c WHERE c.oid = attcollation AND NOT collisdeterministic) AS loose
            FROM typed JOIN pg_type t ON t.oid = base JOIN pg_attribute ON attrelid = ?::regclass AND attnum = place
            WHERE typtype <> 'd' ORDER BY place""";

    /** The types of the values inside another, given a query for their places, types and modifiers. */
    private static final String PARTS = """
            WITH RECURSIVE typed (place, base, modifier) AS (
                %s UNION ALL
                SELECT place, typbasetype, typtypmod FROM typed JOIN pg_type t ON t.oid = base WHERE typtype = 'd')
            SELECT format_type(base, -1) AS declared, base, typname, typtype, typelem, typdelim, typcategory, modifier
            FROM typed JOIN pg_type t ON t.oid = base WHERE typtype <> 'd' ORDER BY place""";

    private static final String FIELDS = """
            SELECT attnum, atttypid, atttypmod FROM pg_attribute JOIN pg_type c ON typrelid = attrelid
            WHERE attnum > 0 AND NOT attisdropped AND c.oid =""";
    private static final int MONEY_DIGITS = 19;

    /** The modifiers of character and numeric types include the length of a value's header. */
    private static final int HEADER = 4;

    List<TableColumn> of(String table) throws SQLException {
        return Statements.query(connection, COLUMNS, this::column, table, table);
    }

    private TableColumn column(ResultSet row) throws SQLException {
        TableColumn.Fill fill = switch (row.getString("attidentity") + row.getString("attgenerated")) {
            case "" -> TableColumn.Fill.byDefault(row.getString("fallback"));
            case "d" -> TableColumn.Fill.COUNTER;
            case "a" -> TableColumn.Fill.COUNTER_ALWAYS;
            default -> TableColumn.Fill.COMPUTED;
        };
        return typed(row, row.getString("attname"), row.getBoolean("loose"), !row.getBoolean("attnotnull"), fill);
    }

    /** @param loose whether its collation finds different texts equal */
    private TableColumn typed(ResultSet row, String name, boolean loose, boolean nullable, TableColumn.Fill fill)
            throws SQLException {
        TypeDefinition definition = definition(row, name);
        ColumnType type = switch (definition.kind()) {
            case ARRAY -> ColumnType.ARRAY;
            case ENUM -> ColumnType.TEXT;
            default -> loose ? ColumnType.OTHER : type(definition.baseName());
        };
        PostgresMoney money = definition.money();
        int modifier = row.getInt("modifier");
        int size = TableColumn.UNLIMITED;
        int scale = type == ColumnType.DECIMAL ? TableColumn.UNLIMITED : 6;
        if (money != null) {
            size = MONEY_DIGITS;
            scale = money.places();
        } else if (modifier >= 0 && type == ColumnType.DECIMAL) {
            size = (modifier - HEADER) >> 16;
            scale = scaleIn(modifier - HEADER);
        } else if (modifier >= 0) {
            size = modifier - HEADER;
            scale = modifier;
        }
        String declared = row.getString("declared");
        return new TableColumn(
                name,
                dialect.quote(name),
                type,
                declared,
                size,
                scale,
                nullable,
                fill,
                /* invisible= */ false,
                definition);
    }

    private TypeDefinition definition(ResultSet row, String column) throws SQLException {
        String name = row.getString("typname");
        String sort = row.getString("typtype");
        // The two vectors count as arrays, but have a spelling of their own.
        boolean array =
                row.getString("typcategory").equals("A") && !name.equals("int2vector") && !name.equals("oidvector");
        TypeDefinition.Kind kind = switch (sort) {
            case "c" -> TypeDefinition.Kind.COMPOSITE;
            case "e" -> TypeDefinition.Kind.ENUM;
            case "r", "m" -> TypeDefinition.Kind.RANGE;
            default -> array ? TypeDefinition.Kind.ARRAY : TypeDefinition.Kind.BASE;
        };
        String query = switch (kind) {
            case ARRAY -> "SELECT 1, " + row.getLong("typelem") + "::oid, " + row.getInt("modifier");
            case RANGE ->
                "SELECT 1, rngsubtype, -1 FROM pg_range WHERE " + (sort.equals("r") ? "rngtypid" : "rngmultitypid")
                        + " = " + row.getLong("base") + "::oid";
            case COMPOSITE -> FIELDS + row.getLong("base") + "::oid";
            case BASE, ENUM -> null;
        };
        Statements.RowReader<TableColumn> part = found -> typed(found, column, false, true, TableColumn.Fill.NOTHING);
        List<TableColumn> parts =
                query == null ? List.of() : Statements.query(connection, PARTS.formatted(query), part);
        PostgresMoney money =
                kind == TypeDefinition.Kind.BASE && name.equals("money") ? PostgresMoney.of(connection) : null;
        return new TypeDefinition(kind, name, parts, row.getString("typdelim").charAt(0), money);
    }

    /** A numeric's scale is the last eleven bits of its modifier, with a sign. */
    private static int scaleIn(int modifier) {
        return modifier << 21 >> 21;
    }

    static ColumnType type(String name) {
        return switch (name) {
            case "bool" -> ColumnType.BOOLEAN;
            case "int2", "smallserial" -> ColumnType.SMALLINT;
            case "int4", "serial" -> ColumnType.INTEGER;
            case "int8", "bigserial" -> ColumnType.BIGINT;
            case "numeric" -> ColumnType.DECIMAL;
            case "money" -> ColumnType.MONEY;
            case "float4" -> ColumnType.REAL;
            case "float8" -> ColumnType.DOUBLE;
            case "text", "varchar", "bpchar" -> ColumnType.TEXT;
            case "json", "jsonb" -> ColumnType.JSON;
            case "date" -> ColumnType.DATE;
            case "time" -> ColumnType.TIME;
            case "timestamp" -> ColumnType.TIMESTAMP;
            case "timestamptz" -> ColumnType.INSTANT;
            case "uuid" -> ColumnType.UUID;
            case "bytea" -> ColumnType.BINARY;
            default -> ColumnType.OTHER;
        };
    }
}
