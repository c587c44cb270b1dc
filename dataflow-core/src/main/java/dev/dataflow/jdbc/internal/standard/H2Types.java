package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** What H2's column types hold. */
final class H2Types implements TypeSystem {
    @Override
    public String typeToCreate(ColumnType type, int keyParts) {
        return switch (type) {
            case TEXT -> "VARCHAR";
            case DECIMAL -> "DECFLOAT";
            case BINARY -> "VARBINARY";
            case UUID -> "UUID";
            default -> TypeSystem.super.typeToCreate(type, keyParts);
        };
    }

    @Override
    public String placeholder(TableColumn column) {
        // Otherwise the text would be stored as one JSON string.
        return column.type() == ColumnType.JSON ? "? FORMAT JSON" : "?";
    }

    @Override
    public Optional<String> differs(
            List<TableColumn> columns, Function<TableColumn, String> stored, Function<TableColumn, String> given) {
        if (columns.stream().anyMatch(column -> column.typeName().contains("IGNORECASE"))) {
            return Optional.empty();
        }
        return Optional.of(TableColumn.join(
                columns, " OR ", column -> stored.apply(column) + " IS DISTINCT FROM " + given.apply(column)));
    }
}
