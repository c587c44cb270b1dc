package dev.dataflow.jdbc.internal.mysql;

import static java.util.Objects.requireNonNull;

import dev.dataflow.jdbc.internal.SqlLiterals;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the column types of MariaDB and MySQL hold.
 *
 * @param offset the offset at which sessions write and read a TIMESTAMP
 */
record MySqlTypes(boolean mariaDb, ZoneOffset offset) implements TypeSystem {
    private static final Pattern ZERO_IN_DATE =
            Pattern.compile("(0000-\\d\\d-\\d\\d|\\d{4}-00-\\d\\d|\\d{4}-\\d\\d-00)( [\\d:.]+)?");

    private static final Pattern DURATION = Pattern.compile("(-\\d+|2[4-9]|[3-9]\\d|\\d{3}):\\d\\d:\\d\\d(\\.\\d+)?");

    /** InnoDB's longest key is 3,072 bytes, and a character takes up to four. */
    private static final int KEY_CHARACTERS = 768;

    private static final int FIRST_YEAR = 1901;
    private static final int LAST_YEAR = 2155;

    static ColumnType named(String name, String declared) {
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
            // The server's own bytes, with the SRID, are the one form that it both gives and takes.
            default -> isGeometry(name) || name.equals("vector") ? ColumnType.BINARY : ColumnType.OTHER;
        };
    }

    static boolean isGeometry(String name) {
        return name.matches("geom.*|(multi)?(point|linestring|polygon)");
    }

    @Override
    public String typeToCreate(ColumnType type, int keyParts) {
        // The usual collations would take 'a', 'A' and 'a ' for one key.
        String exact = mariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
        return switch (type) {
            case TEXT ->
                keyParts == 0
                        ? "LONGTEXT CHARACTER SET utf8mb4"
                        : "VARCHAR(%d) CHARACTER SET utf8mb4 COLLATE %s".formatted(KEY_CHARACTERS / keyParts, exact);
            case TIMESTAMP, INSTANT -> "DATETIME(6)";
            case BINARY -> keyParts == 0 ? "LONGBLOB" : "VARBINARY(255)";
            case UUID -> "CHAR(36)";
            default -> TypeSystem.super.typeToCreate(type, keyParts);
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
    public Converter<?> converter(TableColumn column, Converter<?> usual, Function<Class<?>, Converter<?>> converters) {
        if (column.typeName().equals("year")) {
            Converter<Long> numbers = Values.converter(Long.class, column.name());
            return value ->
                    year(column, numbers.convert(value instanceof Temporal ? Values.text(value) : value), value);
        } else if (column.type() == ColumnType.BINARY && column.typeName().equals("bit")) {
            return value -> {
                if (value instanceof String text && text.matches("\\d+")) {
                    throw column.unfit(text, "could be bits, a number or Base64. Write it as \\x and hex digits");
                }
                return usual.convert(value);
            };
        } else if (column.type() == ColumnType.JSON) {
            return value -> usual.convert(value) instanceof String text ? MySqlJson.exact(column, text) : null;
        } else if (column.type() == ColumnType.OTHER && !column.typeName().matches("(?s)(enum|set)\\(.*|inet[46]")) {
            throw column.notUnderstood();
        }
        return usual;
    }

    /** The server makes 2024 of 24, and 2000 of any zero but 0000. */
    private static @Nullable String year(TableColumn column, @Nullable Long year, @Nullable Object given) {
        if (year == null) {
            return null;
        } else if (year == 0 && !"00".equals(given)) {
            return "0000";
        } else if (year < FIRST_YEAR || year > LAST_YEAR) {
            throw column.unfit(
                    requireNonNull(given),
                    "is not a year from %d to %d. Write all four digits".formatted(FIRST_YEAR, LAST_YEAR));
        }
        return year.toString();
    }

    @Override
    public Function<@Nullable Object, @Nullable String> silentChanges(TableColumn column) {
        if (column.fill() == TableColumn.Fill.COUNTER) {
            return value -> value instanceof Number number && number.doubleValue() == 0
                    ? "would be replaced by the next number. Leave it empty to ask for that"
                    : null;
        }
        if (column.type() == ColumnType.INSTANT && !column.nullable()) {
            return value -> value == null ? "would be given the current time. Give it a value" : null;
        }
        if (column.type() == ColumnType.DECIMAL && column.typeName().matches("float|double")) {
            boolean single = column.typeName().equals("float");
            return value -> value instanceof BigDecimal number
                            && !isHeld(number, single ? number.floatValue() : number.doubleValue())
                    ? "has more digits than a %s keeps. Use a decimal column".formatted(column.typeName())
                    : null;
        }
        if (column.typeName().startsWith("enum(") || column.typeName().startsWith("set(")) {
            String members = column.typeName().toLowerCase(Locale.ROOT);
            return value -> value instanceof String text && !isAmong(text, members)
                    ? "is not one of the column's values"
                    : null;
        }
        return column.type() == ColumnType.BINARY ? TypeSystem.super.silentChanges(column) : value -> null;
    }

    /** The server would take a number for a place in the list, and a word for one with other accents. */
    private static boolean isAmong(String text, String members) {
        String lower = text.stripTrailing().toLowerCase(Locale.ROOT).replace("'", "''");
        for (String member : members.startsWith("set") ? lower.split(",", -1) : new String[] {lower}) {
            // The catalog shows some characters otherwise, and the server is left to judge those.
            if (!members.contains("'" + member + "'")
                    && !lower.isEmpty()
                    && member.chars().noneMatch(c -> c < ' ' || c == '\\' || Character.isSurrogate((char) c))) {
                return false;
            }
        }
        return true;
    }

    /** Floating point takes the nearest fraction, but not another whole number. */
    private static boolean isHeld(BigDecimal number, double nearest) {
        return Math.abs(nearest) < 1 << 24
                || BigDecimal.valueOf(nearest).compareTo(number) == 0
                || new BigDecimal(nearest).toBigInteger().equals(number.toBigInteger());
    }

    @Override
    public Object toWrite(Object value) {
        // The server compares and checks a FLOAT as a double, and the shortest spelling of a float is another double.
        return value instanceof Float number ? (Object) number.doubleValue() : inSession(value);
    }

    private Object inSession(Object value) {
        return value instanceof Instant instant ? LocalDateTime.ofInstant(instant, offset) : value;
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        // As text, times are safe from the drivers' conversions between zones.
        if (value instanceof Temporal || value instanceof UUID) {
            statement.setString(index, SqlLiterals.of(value));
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
        bind(statement, index, value == null ? null : inSession(value));
    }

    @Override
    public boolean isEqualOnlyIfSame(TableColumn column) {
        return column.type() == ColumnType.BIGINT || column.type() == ColumnType.DATE;
    }

    @Override
    public boolean storesAs(TableColumn column, Object given, Object stored) {
        if (column.typeName().startsWith("enum(")) {
            return given.toString().equalsIgnoreCase(stored.toString())
                    && !column.typeName().contains("'" + given.toString().replace("'", "''") + "'");
        }
        return switch (column.type()) {
            case JSON -> MySqlJson.isSame(given.toString(), stored.toString());
            case TIME, TIMESTAMP, INSTANT -> withoutZeros(given).equals(withoutZeros(stored));
            case DECIMAL ->
                column.typeName().equals("float") && ((Number) given).floatValue() == ((Number) stored).floatValue();
            default -> TypeSystem.super.storesAs(column, given, stored);
        };
    }

    /** A time that Java has no value for is text, which the server pads. */
    private static String withoutZeros(Object time) {
        return time.toString().replaceFirst("\\.0*$|(\\.\\d*[1-9])0+$", "$1");
    }

    @Override
    public Object toKeep(TableColumn column, Object written) {
        return column.type() == ColumnType.INSTANT && written instanceof LocalDateTime time
                ? time.toInstant(offset)
                : written;
    }

    @Override
    public String mayDiffer(TableColumn column, String stored, String gathered) {
        return (switch (column.type()) {
                    case TEXT, JSON, OTHER, BINARY -> "NOT (CAST(%s AS BINARY) <=> CAST(%s AS BINARY))";
                    default -> "NOT (%s <=> %s)";
                })
                .formatted(stored, gathered);
    }
}
