package dev.dataflow.jdbc.internal.catalog;

import dev.dataflow.jdbc.internal.standard.StandardLimits;
import dev.dataflow.value.Converter;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a database's column types hold, and how their values are checked and bound. The defaults are standard SQL. */
public interface TypeSystem {
    /** The type with which to create a column; {@code keyParts} is the length of the key that it is in, or 0. */
    default String typeToCreate(ColumnType type, int keyParts) {
        return switch (type) {
            case BOOLEAN, BIGINT, DATE -> type.name();
            case DECIMAL -> "DECIMAL(38, 10)";
            case DOUBLE -> "DOUBLE PRECISION";
            case TIME -> "TIME(6)";
            case TIMESTAMP -> "TIMESTAMP(6)";
            case INSTANT -> "TIMESTAMP(6) WITH TIME ZONE";
            case BINARY -> "BLOB";
            default -> keyParts > 0 ? "VARCHAR(255)" : "VARCHAR(4000)";
        };
    }

    /** Whether the text spells a value of this type that Java has none for, and is to be passed on as it is. */
    default boolean isSpecial(ColumnType type, String text) {
        return false;
    }

    /**
     * How a column's values get their type.
     *
     * @param usual the converter for its {@link ColumnType}
     * @param converters gives others that follow the source's spelling
     * @throws dev.dataflow.DataflowException if the column's type is not understood
     */
    default Converter<?> converter(
            TableColumn column, Converter<?> usual, Function<Class<?>, Converter<?>> converters) {
        return StandardLimits.converter(column, usual, converters);
    }

    /** Why the database would bend this value, beyond the column's size and scale; null if it would not. */
    default @Nullable String objection(Object value) {
        return null;
    }

    /** Gives, for a value or a null, why this column would store another in its place without a word; else null. */
    default Function<@Nullable Object, @Nullable String> silentChanges(TableColumn column) {
        return StandardLimits.silentChanges(column);
    }

    /** The form in which a value that fits its column is written. This runs ahead, while an earlier batch is loaded. */
    default Object toWrite(Object value) {
        return value;
    }

    /** The reverse of {@link #toWrite}: a form that means the same in any session, and can be shown. */
    default Object toKeep(TableColumn column, Object written) {
        return written;
    }

    /** The type with which to create a column for text of any length. */
    default String longText() {
        return typeToCreate(ColumnType.TEXT, 0);
    }

    /** Whether it has no type for instants, and by its own convention a time without an offset is in UTC. */
    default boolean keepsInstantsWithoutOffset() {
        return false;
    }

    default String placeholder(TableColumn column) {
        return "?";
    }

    default void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        statement.setObject(index, value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value);
    }

    /** Binds a query's parameter, whose type no column tells. */
    default void bindParameter(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        bind(statement, index, value);
    }

    /** A condition that holds if a stored value is not exactly its new one; none if rows are best left to the database. */
    default Optional<String> differs(
            List<TableColumn> columns, Function<TableColumn, String> stored, Function<TableColumn, String> given) {
        return Optional.empty();
    }

    /** A condition that holds at least if a stored value is not exactly a gathered one. */
    default String mayDiffer(TableColumn column, String stored, String gathered) {
        return differs(List.of(column), any -> stored, any -> gathered).orElse("1 = 1");
    }

    /** Whether the column, given the one value, is known to hold the other, although they differ in Java. */
    default boolean storesAs(TableColumn column, Object given, Object stored) {
        boolean padded = column.type() == ColumnType.TEXT
                && column.size() != TableColumn.UNLIMITED
                && (column.typeName().matches("(?i)n?char(acter)?")
                        || column.definition().baseName().equals("bpchar"));
        return padded
                && given.toString()
                        .replaceFirst(" +$", "")
                        .equals(stored.toString().replaceFirst(" +$", ""));
    }

    /** Whether two values that a column can hold are equal to the database just when they are to Java. */
    default boolean isEqualOnlyIfSame(TableColumn column) {
        return false;
    }
}
