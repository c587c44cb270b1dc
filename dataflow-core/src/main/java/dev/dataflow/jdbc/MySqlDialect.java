package dev.dataflow.jdbc;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * MariaDB and MySQL, through either one's driver.
 *
 * @param offset where the sessions' zone stands now
 */
record MySqlDialect(boolean mariaDb, ZoneOffset offset) implements Dialect {
    /** Null, range, truncation, wrong value, no default and the like: errors, where the SQL mode is strict. */
    private static final Set<Integer> BENT_VALUE_WARNINGS =
            Set.of(1048, 1263, 1264, 1265, 1292, 1299, 1300, 1364, 1366, 1406);

    private static final Pattern ZERO_IN_DATE =
            Pattern.compile("(0000-\\d\\d-\\d\\d|\\d{4}-00-\\d\\d|\\d{4}-\\d\\d-00)( [\\d:.]+)?");
    private static final Pattern INTEGER = Pattern.compile("\\s*\\+?\\d+\\s*");
    private static final Pattern DURATION = Pattern.compile("(-\\d+|2[4-9]|[3-9]\\d|\\d{3}):\\d\\d:\\d\\d(\\.\\d+)?");

    /** InnoDB's longest key is 3,072 bytes, and a character takes up to four. */
    private static final int KEY_CHARACTERS = 768;

    /** The offsets that a session's zone can be set to. */
    private static final int LEAST_OFFSET_MINUTES = -(12 * 60 + 59);

    private static final int GREATEST_OFFSET_MINUTES = 13 * 60;

    static MySqlDialect of(Connection connection) throws SQLException {
        int minutes = Sql.query(
                        connection, "SELECT TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP(), NOW())", row -> row.getInt(1))
                .get(0);
        return new MySqlDialect(
                connection.getMetaData().getDatabaseProductVersion().contains("MariaDB"),
                ZoneOffset.ofTotalSeconds(
                        60 * Math.max(LEAST_OFFSET_MINUTES, Math.min(GREATEST_OFFSET_MINUTES, minutes))));
    }

    @Override
    public Catalog catalog() {
        return new MySqlCatalog(this);
    }

    @Override
    public String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    /** The server takes no offset with a time, and an instant is kept in a DATETIME as UTC. */
    @Override
    public Dialect forReading(Selection selection) {
        return selection.hasInstantParameter() ? new MySqlDialect(mariaDb, ZoneOffset.UTC) : this;
    }

    @Override
    public Reading reading() {
        return new MySqlReading(this);
    }

    @Override
    public String typeToCreate(ColumnType type, int keyParts) {
        return switch (type) {
            // The usual collations would take 'a', 'A' and 'a ' for one key.
            case TEXT ->
                keyParts == 0
                        ? "LONGTEXT CHARACTER SET utf8mb4"
                        : "VARCHAR(%d) CHARACTER SET utf8mb4 COLLATE %s"
                                .formatted(
                                        KEY_CHARACTERS / keyParts, mariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
            case TIMESTAMP, INSTANT -> "DATETIME(6)";
            case BINARY -> keyParts == 0 ? "LONGBLOB" : "VARBINARY(255)";
            case UUID -> "CHAR(36)";
            default -> Dialect.super.typeToCreate(type, keyParts);
        };
    }

    @Override
    public boolean isSpecial(ColumnType type, String text) {
        return switch (type) {
            case DATE, TIMESTAMP, INSTANT ->
                (text.startsWith("0000") || text.contains("-00"))
                        && ZERO_IN_DATE.matcher(text).matches();
            case TIME -> isDuration(text);
            default -> false;
        };
    }

    /** Whether this TIME is negative or beyond a day. */
    static boolean isDuration(String text) {
        return DURATION.matcher(text).matches();
    }

    @Override
    public @Nullable String objection(Object value) {
        boolean floating = value instanceof Double || value instanceof Float;
        return floating && !Double.isFinite(((Number) value).doubleValue())
                ? "is not a number that the database can store"
                : null;
    }

    @Override
    public Function<@Nullable Object, @Nullable String> silentChanges(Column column) {
        if (column.fill() == Column.Fill.COUNTER) {
            return value -> value instanceof Number number && number.doubleValue() == 0
                    ? "would be replaced by the next number. Leave it empty to ask for that"
                    : null;
        }
        if (column.type() == ColumnType.INSTANT && !column.nullable()) {
            return value -> value == null ? "would be given the current time. Give it a value" : null;
        }
        if (column.typeName().startsWith("enum(") || column.typeName().startsWith("set(")) {
            return value -> value instanceof String text
                            && INTEGER.matcher(text).matches()
                            && !column.typeName().contains("'" + text + "'")
                    ? "is not one of the column's values, and would be taken for a place in their list"
                    : null;
        }
        return Dialect.super.silentChanges(column);
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        // As text, times are safe from the drivers' conversions between zones.
        if (value instanceof Temporal || value instanceof UUID) {
            statement.setString(index, SqlText.of(value));
        } else if (value instanceof String text) {
            statement.setString(index, text);
        } else if (value instanceof Long number) {
            statement.setLong(index, number);
        } else if (value instanceof BigDecimal number) {
            statement.setBigDecimal(index, number);
        } else {
            statement.setObject(index, value);
        }
    }

    @Override
    public void bindParameter(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        bind(statement, index, value == null ? null : toWrite(value));
    }

    @Override
    public boolean isEqualOnlyIfSame(Column column) {
        return column.type() == ColumnType.BIGINT || column.type() == ColumnType.DATE;
    }

    @Override
    public Object sessionOf(Connection connection) throws SQLException {
        return Sql.texts(connection, "SELECT CONNECTION_ID()");
    }

    @Override
    public boolean updatesLatestRows(Connection connection) {
        return true;
    }

    @Override
    public Undo enter(Connection connection, Table table, List<Column> columns) throws SQLException {
        return columns.stream().anyMatch(column -> column.type() == ColumnType.INSTANT)
                ? fixOffset(connection)
                : Undo.NOTHING;
    }

    @Override
    public Object toWrite(Object value) {
        return value instanceof Instant instant ? LocalDateTime.ofInstant(instant, offset) : value;
    }

    /**
     * A TIMESTAMP is written and read in the session's zone, where an hour may come twice; at a fixed offset none does. It
     * is the zone's present one, so that a query, a default or a trigger gets from NOW() what it always does.
     */
    Undo fixOffset(Connection connection) throws SQLException {
        String zone = Sql.texts(connection, "SELECT @@session.time_zone").get(0);
        Sql.execute(connection, "SET time_zone = '%s'".formatted(offset.getId().replace("Z", "+00:00")));
        return () -> Sql.execute(connection, "SET time_zone = '%s'".formatted(zone));
    }

    @Override
    public Loader loader(Load load) {
        if (load.key().isEmpty()) {
            Loader statements = new MultiRowLoader(this, load, "");
            return LoadDataLoader.suits(load) ? new LoadDataLoader(load, statements) : statements;
        }
        if (!load.canInsert() || load.mayBreakAnotherKey()) {
            // ON DUPLICATE KEY answers to any unique key, and would then change a row that was not meant.
            return new TwoStepUpsert(this, load);
        }
        String assignments = load.updated().isEmpty()
                ? "%1$s = %1$s".formatted(load.key().get(0).sql())
                : Column.join(load.updated(), ", ", column -> "%1$s = VALUES(%1$s)".formatted(column.sql()));
        return new MultiRowLoader(this, load, " ON DUPLICATE KEY UPDATE " + assignments);
    }

    @Override
    public boolean warnsOnly(Connection connection) throws SQLException {
        return !Sql.texts(connection, "SELECT @@session.sql_mode").get(0).contains("STRICT_");
    }

    /** MariaDB's driver sends any batch of inserts by a bulk command, which knows only VALUES. */
    @Override
    public boolean batchesInsertSelect() {
        return false;
    }

    @Override
    public void checkWarnings(Statement statement) throws SQLException {
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (BENT_VALUE_WARNINGS.contains(warning.getErrorCode())) {
                throw new SQLDataException(warning.getMessage(), "22000", warning.getErrorCode());
            }
        }
    }
}
