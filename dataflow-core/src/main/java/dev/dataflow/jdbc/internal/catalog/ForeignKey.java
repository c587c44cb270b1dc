package dev.dataflow.jdbc.internal.catalog;

import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A foreign key of a table.
 *
 * @param referenced the parent's columns, in the order of {@code columns}; empty if they are its primary key
 */
public record ForeignKey(List<String> columns, TableName parent, List<String> referenced) {
    /** One column of the key with this name. */
    public record Part(
            String key,
            String column,
            TableName parent,
            @Nullable String referenced) {}

    /** Runs a query for the key's name, a column, and the parent's schema, table and column, in the order of each key's columns. */
    public static List<ForeignKey> query(Connection connection, String sql, @Nullable Object... parameters)
            throws SQLException {
        return of(Statements.query(
                connection,
                sql,
                row -> new Part(
                        row.getString(1),
                        row.getString(2),
                        new TableName(row.getString(3), row.getString(4)),
                        row.getString(5)),
                parameters));
    }

    public static List<ForeignKey> of(List<Part> parts) {
        return parts.stream()
                .collect(Collectors.groupingBy(Part::key, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(key -> new ForeignKey(
                        key.stream().map(Part::column).toList(),
                        key.get(0).parent,
                        key.stream()
                                .map(Part::referenced)
                                .filter(Objects::nonNull)
                                .toList()))
                .distinct()
                .toList();
    }

    /** Its own columns. */
    public List<TableColumn> columnsIn(TableDefinition table) {
        return ColumnMapping.named(columns, table);
    }

    public List<TableColumn> referencedIn(TableDefinition table) {
        return referenced.isEmpty() ? table.keys().get(0) : ColumnMapping.named(referenced, table);
    }

    /** SQLite gives the parent's name as it was typed. */
    public boolean refersTo(TableDefinition table) {
        return Objects.equals(parent.schema(), table.name().schema())
                && parent.table().equalsIgnoreCase(table.name().table());
    }
}
