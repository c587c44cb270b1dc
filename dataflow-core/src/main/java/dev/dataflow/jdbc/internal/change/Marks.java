package dev.dataflow.jdbc.internal.change;

import dev.dataflow.RunContext;
import dev.dataflow.jdbc.Missing;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.read.DatabaseClock;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import dev.dataflow.jdbc.internal.relation.KeptRows;
import dev.dataflow.jdbc.internal.relation.LateValues;
import dev.dataflow.jdbc.internal.relation.RowTree;
import dev.dataflow.value.Values;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values by which a sync marks a row as removed. A sync that deletes, and any other change set, has none. */
final class Marks {
    final List<TableColumn> columns;

    private final RowTree tree;
    private final TableOptions options;
    private final RunContext context;
    private final Map<TableColumn, Optional<Object>> given = new LinkedHashMap<>();

    /** The marks that count by their value, unlike a time. */
    private final Scope valued;

    private @Nullable Map<String, @Nullable Object> defaults;

    Marks(RowTree tree, @Nullable Missing missing, TableOptions options, RunContext context) {
        this.tree = tree;
        this.options = options;
        this.context = context;
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        if (missing != null) {
            missing.marks()
                    .forEach((name, value) -> given.put(
                            ColumnMapping.named(List.of(name), tree.table()).get(0), value));
        }
        given.forEach((column, value) -> {
            Object typed = isClock(column, value)
                    ? null
                    : Scope.constant(tree.table(), column, value.orElse(null), options, context);
            if (!isTime(column) || value.isEmpty()) {
                values.put(column.name(), typed);
            }
        });
        this.columns = List.copyOf(given.keySet());
        this.valued = new Scope(
                tree,
                columns.stream()
                        .filter(column -> values.containsKey(column.name()))
                        .toList(),
                values);
    }

    private static boolean isTime(TableColumn column) {
        return column.type() == ColumnType.DATE
                || column.type() == ColumnType.TIMESTAMP
                || column.type() == ColumnType.INSTANT;
    }

    private static boolean isClock(TableColumn column, Optional<Object> value) {
        return isTime(column) && value.equals(Optional.of(Missing.NOW));
    }

    private Stream<TableColumn> times() {
        return columns.stream().filter(column -> !valued.columns().contains(column));
    }

    boolean areOn(Map<String, @Nullable Object> row) {
        return !columns.isEmpty() && valued.holds(row) && times().allMatch(column -> row.get(column.name()) != null);
    }

    /** The same in SQL, for the table called {@code t}, as 1 or 0. */
    SqlQuery flag() {
        SqlQuery values = valued.condition();
        String times =
                times().map(column -> " AND t." + column.sql() + " IS NOT NULL").collect(Collectors.joining());
        return new SqlQuery(
                columns.isEmpty() ? "0" : "CASE WHEN %s%s THEN 1 ELSE 0 END".formatted(values.sql(), times),
                values.parameters());
    }

    /** What is written to a row that is marked now: the marks, and the touched columns that need no item. */
    Map<String, @Nullable Object> toSet(Connection connection) throws SQLException {
        TableDefinition table = tree.table();
        OffsetDateTime now = DatabaseClock.now(connection);
        Map<TableColumn, Optional<Object>> all = new LinkedHashMap<>();
        for (TableColumn column : ColumnMapping.named(options.supply().touched(), table)) {
            Optional<Object> constant = options.supply().constants().entrySet().stream()
                    .filter(one ->
                            ColumnMapping.named(List.of(one.getKey()), table).contains(column))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(null);
            if (constant != null || isTime(column)) {
                all.put(column, constant == null ? Optional.of(Missing.NOW) : constant);
            }
        }
        all.putAll(given);
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        all.forEach((column, value) -> values.put(
                column.name(),
                isClock(column, value)
                        ? KeptRows.kept(
                                table,
                                column,
                                new ColumnConverter(
                                                table.dialect().types(),
                                                column,
                                                false,
                                                type -> Values.converter(type, column.name()))
                                        .of(LateValues.timeFor(column, now)))
                        : Scope.constant(table, column, value.orElse(null), options, context)));
        return values;
    }

    /**
     * Gives an item the values with which its row loses its marks, if it has them.
     *
     * @param stored null for a new row
     * @param updated the only columns that the user lets an item change; none for all
     */
    void clear(
            Connection connection,
            Map<String, @Nullable Object> item,
            @Nullable Map<String, @Nullable Object> stored,
            List<TableColumn> updated)
            throws SQLException {
        boolean marked = stored != null && areOn(stored);
        for (TableColumn column : columns) {
            // Under 'updating' the marks are among the updated columns, and so every item must have them.
            if (stored != null && !marked && !updated.isEmpty() && !updated.contains(column)) {
                item.put(column.name(), stored.get(column.name()));
            } else if (!item.containsKey(column.name()) && (marked || !updated.isEmpty())) {
                item.put(column.name(), defaults(connection).get(column.name()));
            }
        }
    }

    private Map<String, @Nullable Object> defaults(Connection connection) throws SQLException {
        if (defaults == null) {
            TableDefinition table = tree.table();
            JdbcDialect dialect = table.dialect();
            defaults = new HashMap<>();
            for (TableColumn column : columns) {
                String sql =
                        dialect.catalog().defaultOf(connection, table, column).orElse("NULL");
                String query =
                        "SELECT %s FROM (SELECT count(*) AS none FROM %s WHERE 1 = 0) one".formatted(sql, table.sql());
                String text = column.fill() == TableColumn.Fill.NOTHING || sql.equals("NULL")
                        ? null
                        : Statements.texts(connection, query).get(0);
                defaults.put(column.name(), Scope.constant(table, column, text, options, context));
            }
        }
        return defaults;
    }
}
