package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TypeDefinition;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.value.Converter;
import dev.dataflow.value.JsonText;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL's column types hold. */
final class PostgresTypes implements TypeSystem {
    @Override
    public String typeToCreate(ColumnType type, int keyParts) {
        return switch (type) {
            case TEXT, UUID -> type.name();
            case DECIMAL -> "NUMERIC";
            case BINARY -> "BYTEA";
            default -> TypeSystem.super.typeToCreate(type, keyParts);
        };
    }

    @Override
    public boolean isSpecial(ColumnType type, String text) {
        return switch (type) {
            case DATE, TIMESTAMP, INSTANT -> text.equals("infinity") || text.equals("-infinity");
            case DECIMAL -> text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity");
            case TIME -> text.equals("24:00:00");
            default -> false;
        };
    }

    @Override
    public @Nullable String objection(Object value) {
        if (value instanceof String text) {
            return text.indexOf(0) >= 0 ? "holds a NUL character, which PostgreSQL cannot store" : null;
        }
        return PostgresBinary.isInRange(value) ? null : "is beyond the range that PostgreSQL can store";
    }

    @Override
    public String placeholder(TableColumn column) {
        return "CAST(? AS " + column.typeName() + ")";
    }

    @Override
    public Converter<?> converter(TableColumn column, Converter<?> usual, Function<Class<?>, Converter<?>> converters) {
        TypeDefinition definition = column.definition();
        PostgresMoney money = definition.money();
        if (PostgresLimits.isInternal(column)) {
            throw column.notUnderstood();
        } else if (!definition.parts().isEmpty()) {
            return new PostgresParts(this, column, converters).converter(usual);
        } else if (money != null) {
            return money.converter(column, usual);
        } else if (definition.baseName().equals("timetz")) {
            Converter<String> times = ColumnConverter.zonedTime(column, converters);
            return value ->
                    value instanceof String text && text.startsWith("24:00:00") && text.matches(".{8}[-+][\\d:]+")
                            ? text
                            : times.convert(value);
        }
        return usual;
    }

    @Override
    public Function<@Nullable Object, @Nullable String> silentChanges(TableColumn column) {
        if (column.type() != ColumnType.OTHER && column.type() != ColumnType.JSON) {
            return value -> null;
        }
        Function<String, @Nullable String> ofText = PostgresLimits.silentChanges(column);
        return value -> value instanceof String text ? ofText.apply(text) : null;
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        statement.setObject(index, value == null ? null : PostgresText.of(value), Types.OTHER);
    }

    @Override
    public void bindParameter(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value instanceof String) {
            // Untyped, like a literal, so that it can be compared with a date, a uuid or an enum.
            bind(statement, index, value);
        } else {
            TypeSystem.super.bind(statement, index, value);
        }
    }

    @Override
    public Optional<String> differs(
            List<TableColumn> columns, Function<TableColumn, String> stored, Function<TableColumn, String> given) {
        // For the other types the stored bytes are compared: json has no equality, and citext's ignores case.
        Function<TableColumn, String> test = column -> (isEqualOnlyIfSame(column) || isPadded(column)
                        ? "%s IS DISTINCT FROM %s"
                        : "record_image_ne(ROW(%s), ROW(%s))")
                .formatted(stored.apply(column), given.apply(column));
        return Optional.of("(" + TableColumn.join(columns, " OR ", test) + ")");
    }

    @Override
    public boolean isEqualOnlyIfSame(TableColumn column) {
        return switch (column.type()) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP, INSTANT, UUID -> true;
            case DECIMAL -> column.scale() != TableColumn.UNLIMITED;
            case TEXT -> column.typeName().equals("text") || column.typeName().equals("character varying");
            default -> false;
        };
    }

    /** Whether it is a char(n), whose values get spaces up to that length when they are stored. */
    static boolean isPadded(TableColumn column) {
        return column.type() == ColumnType.TEXT
                && column.size() != TableColumn.UNLIMITED
                && column.definition().baseName().equals("bpchar");
    }

    @Override
    public String mayDiffer(TableColumn column, String stored, String gathered) {
        // The gathered column has the base type of a domain, and so has a CASE.
        return TypeSystem.super.mayDiffer(column, "CASE WHEN true THEN %s END".formatted(stored), gathered);
    }

    @Override
    public boolean storesAs(TableColumn column, Object given, Object stored) {
        if (column.type() == ColumnType.ARRAY) {
            return quoted(given).equals(quoted(stored));
        } else if (column.typeName().equals("jsonb")) {
            Object value = JsonText.tryRead(given.toString(), Object.class);
            return value != null && value.equals(JsonText.tryRead(stored.toString(), Object.class));
        }
        return TypeSystem.super.storesAs(column, given, stored);
    }

    /** The server quotes only the elements that need it. */
    private static String quoted(Object array) {
        return PostgresLiteral.array(array.toString(), ',', (index, element) -> element);
    }
}
