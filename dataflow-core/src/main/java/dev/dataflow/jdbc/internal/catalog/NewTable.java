package dev.dataflow.jdbc.internal.catalog;

import static dev.dataflow.jdbc.internal.catalog.TableColumn.UNLIMITED;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn.Fill;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.value.Names;
import dev.dataflow.value.ToRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A table that is to be created for the items of a run. */
public record NewTable(Map<String, ColumnType> columns, TableOptions options) {

    public static NewTable ofText(Header header, TableOptions options) {
        Map<String, ColumnType> columns = new LinkedHashMap<>();
        header.names().forEach(name -> columns.put(name, ColumnType.TEXT));
        return chosen(columns, options);
    }

    /** Each column gets the type of its values; text, if they differ or there are none. */
    public static NewTable holding(List<?> items, TableOptions options, @Nullable RunContext context) {
        Map<String, ColumnType> columns = new LinkedHashMap<>();
        if (context != null) {
            // A partition's items may come from a later file, but the table must also hold those of the first.
            context.header().ifPresent(first -> first.names().forEach(name -> columns.put(name, ColumnType.ANY)));
        }
        ToRow toRow = new ToRow();
        for (Object item : items) {
            toRow.apply(item).toMap().forEach((name, value) -> columns.merge(name, typeOf(value), NewTable::wider));
        }
        Class<?> type = items.get(0).getClass();
        if (type.isRecord()) {
            Arrays.stream(type.getRecordComponents())
                    .forEach(part ->
                            columns.replace(part.getName(), ColumnType.ANY, ColumnType.holding(part.getType())));
        }
        columns.replaceAll((name, found) -> found == ColumnType.ANY ? ColumnType.TEXT : found);
        return chosen(columns, options);
    }

    /** Leaves out the source's columns that are ignored, and names the others as the user has. */
    private static NewTable chosen(Map<String, ColumnType> given, TableOptions options) {
        List<String> titles = List.copyOf(given.keySet());
        Names index = Names.of(titles);
        Set<Integer> ignored = options.choices().ignoredAmong(titles);
        Map<String, String> chosen = options.choices().titles();
        options.choices().requireTitlesAmong(titles);
        Names taken = Names.of(List.copyOf(chosen.keySet()));
        Map<Integer, List<String>> names =
                chosen.keySet().stream().collect(groupingBy(name -> index.indexOf(requireNonNull(chosen.get(name)))));
        Map<String, ColumnType> columns = new LinkedHashMap<>();
        for (int i = 0; i < titles.size(); i++) {
            String title = titles.get(i);
            boolean leftOut = ignored.contains(i) || taken.indexOf(title) >= 0;
            for (String name : names.getOrDefault(i, leftOut ? List.of() : List.of(title))) {
                columns.put(name, requireNonNull(given.get(title)));
            }
        }
        options.supply()
                .constants()
                .forEach((name, value) ->
                        columns.put(name, ColumnType.holding(value.orElse("").getClass())));
        Names made = Names.of(List.copyOf(columns.keySet()));
        options.supply().touched().stream()
                .filter(name -> made.indexOf(name) < 0)
                .forEach(name -> columns.put(name, ColumnType.INSTANT));
        return new NewTable(columns, options);
    }

    /** The table as far as it is known without creating it. */
    public TableDefinition imagine(JdbcDialect dialect) {
        List<String> key = key();
        List<TableColumn> imagined = new ArrayList<>();
        columns.forEach((name, type) -> {
            String typeName = dialect.types().typeToCreate(type, 0);
            boolean nullable = !key.contains(name);
            imagined.add(new TableColumn(
                    name, dialect.quote(name), type, typeName, UNLIMITED, UNLIMITED, nullable, Fill.NOTHING));
        });
        List<List<String>> keys = key.isEmpty() ? List.of() : List.of(key);
        return TableDefinition.of(options.table(), dialect, imagined, keys, Set.of(), Map.of());
    }

    private static ColumnType typeOf(@Nullable Object value) {
        return value == null ? ColumnType.ANY : ColumnType.holding(value.getClass());
    }

    private static ColumnType wider(ColumnType one, ColumnType other) {
        if (one == other || one == ColumnType.ANY || other == ColumnType.ANY) {
            return one == ColumnType.ANY ? other : one;
        }
        boolean numbers =
                Number.class.isAssignableFrom(one.javaType()) && Number.class.isAssignableFrom(other.javaType());
        return numbers ? ColumnType.DECIMAL : ColumnType.TEXT;
    }

    public TableDefinition create(Connection connection, JdbcDialect dialect) throws SQLException {
        TableName name = options.table();
        List<String> key = key();
        StringJoiner parts = new StringJoiner(", ", " (", ")");
        columns.forEach((column, type) -> parts.add(dialect.quote(column) + " "
                + (key.contains(column)
                        ? dialect.types().typeToCreate(type, key.size()) + " NOT NULL"
                        : dialect.types().typeToCreate(type, 0))));
        if (!key.isEmpty()) {
            parts.add(key.stream().map(dialect::quote).collect(joining(", ", "PRIMARY KEY (", ")")));
        }
        try {
            Statements.execute(connection, "CREATE TABLE " + name.sql(dialect) + parts);
        } catch (SQLException e) {
            throw new DataflowException(
                    "The table '%s' could not be created: %s".formatted(name, dialect.reason(e)), e);
        }
        Optional<TableDefinition> created = dialect.catalog().find(connection, name);
        if (created.isEmpty()
                || created.get().columns().stream().anyMatch(column -> !columns.containsKey(column.name()))) {
            throw new DataflowException(
                    "The database would cut short the name of the table '%s' or of one of its columns %s. Use shorter names."
                            .formatted(name, columns.keySet()));
        }
        return created.get();
    }

    private List<String> key() {
        if (options.key().isEmpty() && options.mode() != TableOptions.Mode.INSERT) {
            throw new DataflowException(
                    "The table '%s' cannot be created without knowing its key. Name the key's columns."
                            .formatted(options.table()));
        }
        List<String> names = List.copyOf(columns.keySet());
        return ColumnMapping.named(options.key(), names, "The source").stream()
                .map(names::get)
                .toList();
    }
}
