package dev.dataflow.cli.internal.inspect;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.jdbc.internal.mysql.MySqlDialect;
import dev.dataflow.jdbc.internal.postgres.PostgresDialect;
import dev.dataflow.jdbc.internal.sqlite.SqliteDialect;
import dev.dataflow.jdbc.internal.standard.H2Dialect;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Writes the statement that makes a table for a file's rows. Where a load's own choice of type is as narrow as can be, that is taken. */
public enum TableSource {
    POSTGRESQL,
    MARIADB,
    MYSQL,
    SQLITE,
    H2;

    private static final int LONGEST_VARCHAR = 255;
    /** InnoDB keeps short texts within a row of 8,126 bytes, at up to four bytes a character. */
    private static final int MYSQL_CHARACTERS_IN_A_ROW = 1_500;

    private static final int SQLITE_DIGITS = 15;

    /** As {@link dev.dataflow.job.Schema#dump(String)} takes it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The column as text, if this database has no type that holds its values. */
    InspectedColumn fitted(InspectedColumn column) {
        if (this == SQLITE && column.kind() == ValueKind.DECIMAL && column.precision() > SQLITE_DIGITS) {
            return column.asText(
                    "needs %d digits, and SQLite keeps %d in a number".formatted(column.precision(), SQLITE_DIGITS));
        }
        // Their only type for instants ends in 2038.
        return isMySql() && column.hasOffsets()
                ? column.asText("has times with offsets, which a DATETIME would lose")
                : column;
    }

    String createTable(String table, List<InspectedColumn> columns) {
        List<String> types = typesOf(columns);
        StringJoiner parts = new StringJoiner(",\n    ", " (\n    ", "\n);");
        for (int i = 0; i < columns.size(); i++) {
            parts.add(quoted(columns.get(i).name()) + " " + types.get(i)
                    + (columns.get(i).nullable() ? "" : " NOT NULL"));
        }
        return "CREATE TABLE " + quoted(table) + parts;
    }

    List<String> typesOf(List<InspectedColumn> columns) {
        int characters = columns.stream()
                .filter(TableSource::isShortText)
                .mapToInt(InspectedColumn::longest)
                .sum();
        boolean varchars = this != SQLITE && !(isMySql() && characters > MYSQL_CHARACTERS_IN_A_ROW);
        return columns.stream().map(column -> typeOf(column, varchars)).toList();
    }

    private static boolean isShortText(InspectedColumn column) {
        return column.kind() == ValueKind.TEXT && column.longest() > 0 && column.longest() <= LONGEST_VARCHAR;
    }

    private String typeOf(InspectedColumn column, boolean varchars) {
        TypeSystem types = dialect().types();

        if (varchars && isShortText(column)) {
            return "VARCHAR(" + column.longest() + ")" + (isMySql() ? " CHARACTER SET utf8mb4" : "");
        }
        ColumnType type = column.kind().columnType;
        return switch (type) {
            case INTEGER, JSON -> type.name();
            case DECIMAL -> "DECIMAL(" + column.precision() + ", " + column.scale() + ")";
            default -> types.typeToCreate(type, 0);
        };
    }

    /** Always in quotes, since each version of a database reserves other words. H2 reads a bare name in upper case. */
    private String quoted(String name) {
        return dialect().quote(this == H2 ? name.toUpperCase(Locale.ROOT) : name);
    }

    private boolean isMySql() {
        return this == MARIADB || this == MYSQL;
    }

    private JdbcDialect dialect() {
        return switch (this) {
            case POSTGRESQL -> new PostgresDialect();
            case MARIADB, MYSQL -> new MySqlDialect(this == MARIADB, ZoneOffset.UTC, 0);
            case SQLITE -> new SqliteDialect();
            case H2 -> new H2Dialect();
        };
    }
}
