package dev.dataflow.jdbc.internal.sqlite;

import dev.dataflow.jdbc.internal.SqlLiterals;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What SQLite's columns hold: only integers, doubles, text and bytes, whatever a column declares. */
final class SqliteTypes implements TypeSystem {
    private static final Pattern NUMBER = Pattern.compile("\\s*+[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?\\s*+");

    /** Follows SQLite's own rules of affinity, in their order, and then tells apart what it calls numeric. */
    static ColumnType declaredAs(String declared) {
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
    public String typeToCreate(ColumnType type, int keyParts) {
        return switch (type) {
            case TEXT, UUID -> "TEXT";
            case DECIMAL -> "NUMERIC";
            default -> TypeSystem.super.typeToCreate(type, keyParts).replace("(6)", "");
        };
    }

    @Override
    public @Nullable String objection(Object value) {
        if (value instanceof BigDecimal number && !isLong(number) && !survivesAsDouble(number)) {
            return "has more digits than SQLite keeps in a number. Use a TEXT column";
        }
        return value instanceof Double number && number.isNaN() ? "would be stored by SQLite as null" : null;
    }

    private static boolean survivesAsDouble(BigDecimal number) {
        if (number.precision() <= 15 && Math.abs(number.scale()) < 290) {
            return true;
        }
        double nearest = number.doubleValue();
        return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(number) == 0;
    }

    private static boolean isLong(BigDecimal number) {
        return number.precision() - number.scale() <= 19
                && number.compareTo(BigDecimal.valueOf(number.longValue())) == 0;
    }

    @Override
    public Function<@Nullable Object, @Nullable String> silentChanges(TableColumn column) {
        // A type that SQLite does not know, such as STRING or JSON, makes a number of any text that spells one.
        boolean numeric = column.type() == ColumnType.JSON
                || (column.type() == ColumnType.ANY && !column.typeName().matches("|ANY"));
        return value ->
                numeric && value instanceof String text && NUMBER.matcher(text).matches() && !survivesAsNumber(text)
                        ? "would be changed into a number by a column of the type %s. Declare it TEXT"
                                .formatted(column.typeName())
                        : null;
    }

    private static boolean survivesAsNumber(String text) {
        return text.matches("0|-?[1-9]\\d{0,17}")
                || (text.length() <= 16 && text.matches("-?(0|[1-9]\\d*)\\.\\d*[1-9]"));
    }

    @Override
    public Object toWrite(Object value) {
        if (value instanceof BigDecimal number) {
            boolean whole = number.precision() - number.scale() > 15 && isLong(number);
            return whole ? (Object) number.longValue() : (Object) number.doubleValue();
        }
        // An instant gets no Z: times compare as text here, and it would sort after a fraction of the same second.
        return value instanceof Temporal || value instanceof UUID ? SqlLiterals.of(value) : value;
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value instanceof String text) {
            statement.setString(index, text);
        } else {
            statement.setObject(index, value);
        }
    }

    @Override
    public void bindParameter(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        bind(statement, index, value == null ? null : toWrite(value));
    }

    @Override
    public Optional<String> differs(
            List<TableColumn> columns, Function<TableColumn, String> stored, Function<TableColumn, String> given) {
        return Optional.of(TableColumn.join(
                columns,
                " OR ",
                column -> "%s IS NOT %s COLLATE BINARY".formatted(stored.apply(column), given.apply(column))));
    }

    @Override
    public boolean keepsInstantsWithoutOffset() {
        return true;
    }

    @Override
    public Object toKeep(TableColumn column, Object written) {
        return column.type() == ColumnType.DECIMAL && written instanceof Double number && Double.isFinite(number)
                ? BigDecimal.valueOf(number)
                : written;
    }
}
